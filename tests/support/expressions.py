"""Random ClassAd expressions that mean the same in the old and the new syntax."""

import re

from condor_cli.classad.functions.catalog import FUNCTIONS

CONTEXT = {
    "Count": "7",
    "Load": "2.5",
    "Owner": '"Alice"',
    "Done": "true",
    "Twice": "Count * 2",
    "Sizes": "{ 1,Count,2.5 }",
    "Gpu": '[ Mem = 40; Kind = "A100"; Total = Mem * Count ]',
    "Wants": "Mem > Count && TARGET.Arch == Missing",
}
TARGET = {"Count": "3", "Slots": "Count + Twice + TARGET.Count", "Free": "Load > 1"}

INTEGERS = "0 1 2 3 -1 -2 5 7 10 59 60 100 3600 86400 1709647629 Count Twice MY.Count".split()
REALS = "0.0 0.5 1.5 -2.5 3.0 0.1 1e10 1e-7 123456.789 Load".split()
TEXTS = "|a|A|b|abc|ABC|a,b|b, a c|a::b:|1|1,2,3|2.5 4|10x|true|x@y@z|1.10|1.9|1.02|é"
STRINGS = [*(f'"{text}"' for text in TEXTS.split("|")), "Owner"]
LISTS = ["{}", "{1, 2, 3}", '{"a", "B"}', "{1, undefined}", "{2.5, 8}", "Sizes", "{Gpu, [Mem = 3]}"]
OTHERS = (
    "true false undefined error Missing Done Gpu TARGET.Count Slots TARGET.Free MY.Free".split()
)
TIMES = ["absTime(1709647629)", "absTime(86400, 3600)", "relTime(90)", "relTime(-93784)"]
BINARY = "+ - * / % == != < <= > >= =?= =!= is isnt && || && || & | ^".split()

BY_PARAMETER = {
    "pattern": [f'"{text}"' for text in "a ^A [0-9]+ (a|b), (.)$ ( [[:alpha:]]{2} b.".split()],
    "options": ['"i"', '""', '"g"', '"f"', '"fg"', '"x"'],
    "delimiters": ['","', '":"', '" "', '":,"', '"."'],
    "operator": [f'"{symbol}"' for symbol in "< <= == != > >= is isnt ~".split()],
    "format": ['"%F %T"', '"%j %a"', '""'],
    "environment": ['"A=1"', '"B=2;A=x y"', "\"A='x y' C=\"", '"B"', '""'],
    "arguments": ['"a b"', "\"a 'b c' ''\"", '"\'"'],
    "syntax": ["1", "2", "3"],
    "attribute": [*CONTEXT, "Missing"],
    "records": ["{Gpu, [Mem = 3]}", "{}", "{[Mem = 9], 1}"],
    "expression": ["Mem", "Mem > 5", "Wants", "Count"],
    "time": TIMES + INTEGERS,
    "step": INTEGERS + REALS + LISTS,
    "list": LISTS + STRINGS,
    **dict.fromkeys("number base exponent seconds".split(), INTEGERS + REALS),
    **dict.fromkeys(("offset", "length"), INTEGERS),
}
# Their values change from one call to the next.
UNREPEATABLE = {"random", "time", "currenttime", "daytime"}


class Expressions:
    def __init__(self, random, functions=None):
        self.random = random
        self.functions = [
            FUNCTIONS[key] for key in functions or sorted(FUNCTIONS.keys() - UNREPEATABLE)
        ]

    def atom(self):
        pool = self.random.choice(
            [INTEGERS, INTEGERS, REALS, STRINGS, STRINGS, LISTS, OTHERS, OTHERS]
        )
        return self.random.choice(pool)

    def expression(self, depth):
        if depth <= 0:
            return self.atom()
        shape = self.random.choice(
            ["call"] * 8
            + ["{} OP {}"] * 5
            + ["({})", "({} OP {})", "!{}", "-({})", "~({})", "{} ? {} : {}", "({}) ?: ({})"]
            + [
                "{{{}, {}}}",
                "({})[{}]",
                "([a = 1; b = a + 1].b * {})",
                "({}).Mem",
                "(({}) << 3)",
                "(({}) >> 1)",
            ]
        )
        if shape == "call":
            return self.call(self.random.choice(self.functions), depth)
        parts = [self.expression(self.random.randrange(depth)) for _ in range(shape.count("{}"))]
        return shape.replace("OP", self.random.choice(BINARY)).format(*parts)

    def call(self, function, depth):
        parameters = re.findall(r"\w+", function.signature)[1:]
        if "..." in function.signature:
            parameters += parameters[-1:] * 2
        least = (
            1 if function.name in ("formatTime", "absTime") else 0
        )  # with none, they read the clock
        counts = [n for n in range(least, len(parameters) + 1) if function.accepts(n)]
        count = len(parameters) + 1 if self.random.random() < 0.02 else self.random.choice(counts)
        arguments = [self.argument(name, depth) for name in [*parameters, "value"][:count]]
        return f"{function.name}({', '.join(arguments)})"

    def argument(self, parameter, depth):
        if parameter == "value" or self.random.random() < 0.25:
            return self.expression(self.random.randrange(depth))
        return self.random.choice(BY_PARAMETER.get(parameter, STRINGS))
