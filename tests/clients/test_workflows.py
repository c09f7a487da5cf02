"""How programs submit DAGs, and follow them through files and queries."""

import re

from support.terminal import wait_until


def test_nipype_waits_for_the_lock_to_go(terminal):
    text = "getenv = True\nnotification = Never\nexecutable = /bin/mkdir\narguments = made$(n)\n"
    terminal.write("node.sub", text + "queue\n")
    nodes = "".join(f'JOB {n} node.sub\nVARS {n} n="{n}"\n' for n in (0, 1))
    terminal.write("flow.dag", nodes + "PARENT 0 CHILD 1\n")
    terminal.out("condor_submit_dag -update_submit flow.dag")
    assert terminal.read("flow.dag.condor.sub")
    wait_until(lambda: (terminal.folder / "made0").exists())
    wait_until(lambda: not (terminal.folder / "flow.dag.lock").exists())
    assert (terminal.folder / "made1").exists()


def test_bilby_pipe_and_condorpy_find_the_nodes_of_a_dag(terminal):
    terminal.write("job", "#!/bin/sh\nexec sleep 600\n")
    terminal.write(
        "node.sub",
        """
        executable = job
        arguments = $(ARGS)
        job_name = $(job_name)
        priority = 0
        accounting_group = ligo.dev
        environment = "OMP_NUM_THREADS=1"
        MY.flock_local = True
        MY.DESIRED_Sites = "nogrid"
        should_transfer_files = YES
        when_to_transfer_output = ON_EXIT_OR_EVICT
        checkpoint_exit_code = 77
        preserve_relative_paths = True
        stream_output = True
        output = $(job_name).out
        request_memory = 1 GB
        retry_request_memory_increase = RequestMemory * 2
        retry_request_memory_max = 4 GB
        queue
        """,
    )
    terminal.write("flow.dag", 'JOB n node.sub\nVARS n ARGS="a b"\nVARS n job_name="n"\nRetry n 2')
    answer = terminal.out("condor_submit_dag -batch-name run flow.dag")
    assert re.search(r"submitted to cluster ([\d]+)", answer)[1] == "1"
    nodes = "condor_q -constraint DAGManJobID==1 -format '%d;;;' ClusterId"
    terminal.await_output(f"{nodes} -format '%d+++' JobStatus", "2;;;2+++")
    assert terminal.out(f"{nodes} -format '%v;' Args -format %v Out") == "2;;;a b;n.out"


def test_pegasus_follows_dagman_out(terminal):
    terminal.write("job", "#!/bin/sh\n! mkdir tried\n")
    terminal.write("node.sub", "executable = job\nqueue\n")
    terminal.write("flow.dag", "JOB n node.sub\nRETRY n 2\n")
    terminal.out("condor_submit_dag flow.dag && condor_wait flow.dag.dagman.log")
    text = terminal.read("flow.dag.dagman.out")
    events = re.findall(r"Event:\s+ULOG_(\S+) for (?:HT|)Condor (?:Job|Node) n ", text)
    assert events == ["SUBMIT", "EXECUTE", "JOB_TERMINATED"] * 2
    assert re.findall(r"Retrying node (\S+) \(retry #(\d+) of (\d+)\)", text) == [("n", "1", "2")]
    assert re.findall(r"(?m)\(condor_DAGMAN\)[\w\s]+EXITING WITH STATUS (\d+)$", text) == ["0"]
