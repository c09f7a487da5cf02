"""Every function: how it is called, what it gives, and where its code is."""

# ruff: noqa: E501

from __future__ import annotations

from importlib import import_module
from typing import Any, Final

# A heading names a module and a topic. A row is: signature | code in that module | summary.
# The signature also fixes how many arguments a call may have. The code takes their values, after
# the scope if it is marked `+`; marked `*`, it takes their trees and returns a closure.
_TABLE = """
# evaluation: Evaluation
ifThenElse(condition, then, otherwise) | *if_then_else | One of two values, as `? :` chooses it.
eval(text) | +evaluate_text | The value of the expression that a string spells.
unparse(attribute) | *unparse_attribute | An attribute's expression, as a string.
unresolved(attribute[, pattern]) | *unresolved | The names it needs from elsewhere; with a pattern, whether one matches.
evalInEachContext(expression, records) | *in_each_context | The list of the expression's values in each record.
countMatches(expression, records) | *count_matches | The number of records in which the expression is true.
debug(expression) | *debug | The expression's value; each step towards it is logged.
# conversions: Types
isUndefined(value) | is_undefined | Whether the value is undefined.
isError(value) | is_error | Whether the value is error.
isBoolean(value) | is_boolean | Whether the value is true or false.
isInteger(value) | is_integer | Whether the value is an integer.
isReal(value) | is_real | Whether the value is a real.
isString(value) | is_string | Whether the value is a string.
isList(value) | is_list | Whether the value is a list.
isClassAd(value) | is_record | Whether the value is a record.
isAbstime(value) | is_absolute_time | Whether the value is an absolute time.
isReltime(value) | is_relative_time | Whether the value is a relative time.
int(value) | to_integer | The value cut to an integer; of a string, its leading number.
real(value) | to_real | The value as a real; of a string, its leading number.
string(value) | to_string | The value as a string.
bool(value) | to_boolean | Whether a number is not zero, or what "true" or "false" says.
# numbers: Numbers
floor(number) | floor | The nearest integer that is not above the number.
ceiling(number) | ceiling | The nearest integer that is not below the number.
ceil(number) | ceiling | Another name for `ceiling`.
round(number) | nearest | The nearest integer; a half goes to the even one.
pow(base, exponent) | power | The base raised to the exponent.
quantize(number, step) | quantize | The number rounded up to a multiple of the step, or to a member of a list of steps.
random([limit]) | +draw | A random number from 0 up to the limit (1.0), of the limit's type.
# strings: Strings
strcat([value, ...]) | concatenate | The values, as strings, end to end.
join([separator, value, ...]) | join | The values, or one list's members, with the separator between them.
substr(text, offset[, length]) | substring | A part of a string; negative numbers count from its end.
size(value) | size | The number of bytes in a string, members in a list or fields in a record.
toUpper(text) | upper | The text with ASCII letters in upper case.
toLower(text) | lower | The text with ASCII letters in lower case.
strcmp(left, right) | compare | -1, 0 or 1 as the left string sorts before, with or after the right.
stricmp(left, right) | compare_folded | As `strcmp`, ignoring case.
split(text[, delimiters]) | split | The list of the parts between commas and spaces, or other delimiters.
splitUserName(name) | split_user | The parts before and after the first @; with none, all is the first.
splitSlotName(name) | split_slot | The parts before and after the first @; with none, all is the second.
# versions: Versions
versioncmp(left, right) | compare | Below, at or above zero as left is older, the same or newer; digits compare as numbers.
versionGT(left, right) | newer | Whether left is newer than right.
versionGE(left, right) | not_older | Whether left is at least as new as right.
versionLT(left, right) | older | Whether left is older than right.
versionLE(left, right) | not_newer | Whether left is at most as new as right.
versionEQ(left, right) | same | Whether the two versions are the same.
version_in_range(version, oldest, newest) | in_range | Whether the version lies between the two, or is one of them.
# lists: Lists
member(value, list) | member | Whether a member equals the value, by `==`.
identicalMember(value, list) | identical_member | Whether a member is the value, by `=?=`.
anyCompare(operator, list, value) | any_compare | Whether `member operator value` holds for some member.
allCompare(operator, list, value) | all_compare | Whether `member operator value` holds for every member.
sum(list) | total | The sum of the members that are defined.
avg(list) | average | The mean of the members that are defined.
min(list) | least | The smallest of the members that are defined.
max(list) | greatest | The largest of the members that are defined.
# string_lists: Lists held in a string
stringListSize(list[, delimiters]) | size | The number of items between commas and spaces, or other delimiters.
stringListSum(list[, delimiters]) | total | The sum of the items.
stringListAvg(list[, delimiters]) | average | The mean of the items.
stringListMin(list[, delimiters]) | least | The smallest item, as a number.
stringListMax(list[, delimiters]) | greatest | The largest item, as a number.
stringListMember(item, list[, delimiters]) | member | Whether the list has the item.
stringListIMember(item, list[, delimiters]) | member_folded | As `stringListMember`, ignoring case.
stringListsIntersect(left, right[, delimiters]) | intersect | Whether the lists share an item.
stringListSubsetMatch(part, whole[, delimiters]) | subset | Whether the second list has every item of the first.
stringListISubsetMatch(part, whole[, delimiters]) | subset_folded | As `stringListSubsetMatch`, ignoring case.
# patterns: Regular expressions
regexp(pattern, text[, options]) | search | Whether the pattern is found in the text.
regexpMember(pattern, list[, options]) | search_list | Whether the pattern is found in a member of the list.
stringList_regexpMember(pattern, list[, delimiters, options]) | search_string_list | Whether the pattern is found in an item of a string list.
regexps(pattern, text, substitute[, options]) | substitute | The substitute, with `\\0` to `\\9` filled from the first match.
replace(pattern, text, substitute[, options]) | replace | The text with its first match replaced.
replaceAll(pattern, text, substitute[, options]) | replace_all | The text with every match replaced.
# clock: Time
time() | +now | The time, in seconds since 1970 began in UTC.
formatTime([time, format]) | +format_time | A time (now) as text, in a `strftime` format (`%c`).
interval(seconds) | interval | A number of seconds as days+hh:mm:ss, without leading zeros.
absTime([time, offset]) | +absolute | An absolute time (now), from seconds or ISO 8601 text, shown at an offset from UTC.
relTime(length) | relative | A relative time, from seconds or from text such as "1+02:30:00" or "2h30m".
currentTime() | +absolute | Now, as an absolute time.
dayTime() | +day_time | The relative time since local midnight.
timeZoneOffset() | +zone_offset | How far local time is ahead of UTC, as a relative time.
splitTime(time) | +split_time | A record of the calendar or clock fields of a time.
getYear(time) | year | The year of an absolute time.
getMonth(time) | month | The month of an absolute time, from 1.
getDayOfYear(time) | day_of_year | The day of the year of an absolute time, from 0.
getDayOfMonth(time) | day_of_month | The day of the month of an absolute time, from 1.
getDayOfWeek(time) | day_of_week | The day of the week of an absolute time; Sunday is 0.
getDays(time) | days | The whole days in a relative time.
getHours(time) | hours | The hours field of an absolute or relative time.
getMinutes(time) | minutes | The minutes field of an absolute or relative time.
getSeconds(time) | seconds | The seconds field of an absolute or relative time.
# commands: Arguments and environments
argsToList(arguments[, syntax]) | arguments_to_list | The words of a job's `Arguments`, or with syntax 1 of its `Args`.
listToArgs(list[, syntax]) | list_to_arguments | A list of strings as a job's `Arguments`, or with syntax 1 its `Args`.
envV1ToV2(environment) | modern_environment | A job's `Env`, separated by semicolons, in the form of `Environment`.
mergeEnvironment([environment, ...]) | merge_environments | Several environments as one; the last setting of a variable wins.
# users: Users
userHome(user[, default]) | +home | The user's home folder on this machine.
userMap(map, user[, preferred, default]) | +groups | The user's groups in a configured map; with a preference, one of them.
"""


class Function:
    __slots__ = ("_code", "_module", "name", "signature", "summary", "topic")

    def __init__(self, heading: str, row: str) -> None:
        self._module, self.topic = heading.split(": ")
        self.signature, self._code, self.summary = row.split(" | ")
        self.name = self.signature.partition("(")[0]

    @property
    def takes_trees(self) -> bool:
        return self._code[0] == "*"

    @property
    def takes_scope(self) -> bool:
        return self._code[0] == "+"

    def accepts(self, count: int) -> bool:
        required, _, optional = self.signature.partition("(")[2].rstrip("])").partition("[")
        least = len(required.split())
        most = least + len(optional.lstrip(",").split())
        return least <= count and (count <= most or optional.endswith("..."))

    def load(self) -> Any:
        return getattr(import_module(f"{__package__}.{self._module}"), self._code.lstrip("*+"))


def _read_table() -> dict[str, Function]:
    sections = (section.splitlines() for section in _TABLE.split("\n# ")[1:])
    functions = (Function(heading, row) for heading, *rows in sections for row in rows)
    return {function.name.lower(): function for function in functions}


FUNCTIONS: Final = _read_table()
