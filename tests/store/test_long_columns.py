def test_a_long_text_that_varies_a_little_is_stored_about_once(terminal):
    long = "x" * 3000
    terminal.submit(
        f'executable = /bin/true\nhold = true\n+Note = "{long}$(Process)é{long}"\nqueue 2500'
    )
    assert terminal.out("condor_q -af Note").split() == [f"{long}{n}é{long}" for n in range(2500)]
    assert sum(path.stat().st_size for path in terminal.state.glob("queue.db*")) < 2_000_000
