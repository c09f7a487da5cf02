"""Advertised ads, and the grid jobs that are matched to them."""

MATCHED = "condor_q -constraint 'MATCH_Name isnt undefined' -af:j MATCH_Name"


def advertise(terminal, name, *lines):
    head = ['MyType = "Machine"', f'Name = "{name}"', 'Resource = "nowhere"', "Requirements = true"]
    terminal.out("condor_advertise UPDATE_STARTD_AD", "\n".join([*head, *lines]))


def submit(terminal, count, *lines):
    head = ["universe = grid", "executable = /bin/sh", "grid_resource = $$(Resource) $$(Name)"]
    terminal.submit("\n".join([*head, *lines, f"queue {count}"]))


def test_a_site_takes_one_job_a_cycle_whatever_happens_between_cycles(terminal):
    terminal.configure(NEGOTIATOR_INTERVAL=3600)
    submit(terminal, 2)
    assert "No site is advertised" in terminal.out("condor_q -analyze 1.0")
    advertise(terminal, "pier")
    terminal.await_output(MATCHED, "1.0 pier")
    advertise(terminal, "pier")
    terminal.kill_runner()
    submit(terminal, 1, "priority = 5")
    terminal.submit("executable = /bin/true\nlog = log\nqueue")
    terminal.out("condor_wait log")
    assert terminal.out(MATCHED) == "1.0 pier"
    assert "next cycle" in terminal.out("condor_q -analyze 1.1")
    terminal.out("condor_reschedule")
    terminal.await_output(MATCHED, "1.0 pier\n2.0 pier")
    terminal.out("condor_off; condor_reschedule")
    terminal.await_output(MATCHED, "1.0 pier\n1.1 pier\n2.0 pier")


def test_rank_chooses_the_site_and_the_site_chooses_its_jobs(terminal):
    terminal.configure(NEGOTIATOR_INTERVAL=1)
    advertise(terminal, "slow", "Speed = 1", "WantAdRevaluate = true")
    advertise(terminal, "fast", "Speed = 9", "Requirements = TARGET.Size > 1")
    submit(terminal, 3, "rank = Speed", "+Size = $(Process)")
    terminal.await_output(MATCHED, "1.0 slow\n1.1 slow\n1.2 fast")


def test_a_cycle_and_the_analysis_both_see_a_sites_count_of_matches(terminal):
    advertise(terminal, "pier", "CurMatches = 0", "Requirements = TotalMatches < 1")
    submit(terminal, 2)
    terminal.await_output(MATCHED, "1.0 pier")
    assert "TotalMatches < 1 is false" in terminal.out("condor_q -analyze 1.1")


def test_a_released_job_is_matched_afresh(terminal):
    terminal.configure(NEGOTIATOR_INTERVAL=1)
    advertise(terminal, "pier")
    submit(terminal, 1)
    terminal.await_output("condor_q -af JobStatus MATCH_Name", "5 pier")
    terminal.out("condor_advertise INVALIDATE_STARTD_ADS", 'Name = "pier"')
    advertise(terminal, "quay")
    terminal.out("condor_release 1")
    terminal.await_output("condor_q -af JobStatus MATCH_Name NumJobMatches", "5 quay 2")


def test_each_query_of_a_file_withdraws_only_ads_of_its_own_target_type(terminal):
    kinds = {"roof": "Weather", "yard": "Weather", "lane": "Weather", "pier": "Tide", "bay": "Tide"}
    ads = [f'MyType = "{kind}"\nName = "{name}"\nAt = "{name}"\n' for name, kind in kinds.items()]
    terminal.out("condor_advertise -multiple UPDATE_AD_GENERIC", "\n".join(ads))
    queries = [
        'TargetType = "Weather"\nName = "roof"\n',
        'TargetType = "Tide"\nName = "lane"\n',
        'TargetType = "weather"\nRequirements = At == "yard" || At == "bay"\n',
        'Name = "pier"\n',
    ]
    terminal.out("condor_advertise -multiple INVALIDATE_ADS_GENERIC", "\n".join(queries))
    left = terminal.out("condor_status -any -constraint 'At isnt undefined' -af Name")
    assert left.split() == ["bay", "lane"]


def test_an_ad_expires(terminal):
    advertise(terminal, "lasting", "LastHeardFrom = 5")
    advertise(terminal, "brief", "ClassAdLifetime = 1")
    terminal.await_output("condor_status -constraint 'Resource isnt undefined' -af Name", "lasting")


def test_ads_that_are_merged_or_dropped_are_warned_of(terminal):
    merged = terminal.run("condor_advertise UPDATE_STARTD_AD", 'Name = "a"\n\nName = "b"\n')
    assert "-multiple" in merged.stderr
    assert "without a Name" in terminal.run("condor_advertise UPDATE_STARTD_AD", "A = 1").stderr


def test_the_daemons_ads_count_jobs_without_a_runner(terminal):
    terminal.configure(START=False)
    terminal.submit("executable = /bin/true\nhold = $(h)\nqueue h in (true, false, false)")
    terminal.out("condor_off")
    terminal.replay("""
        $ condor_status -schedd -af TotalIdleJobs TotalHeldJobs TotalRunningJobs
        2 1 0
        $ condor_status -submitters -af Name IdleJobs HeldJobs
        alice@peer 2 1
    """)
    assert terminal.runner_pid() is None


def test_a_cycle_that_takes_several_turns_is_finished(terminal):
    terminal.configure(NEGOTIATOR_INTERVAL=3600)
    advertise(terminal, "pier", "WantAdRevaluate = true", "Requirements = CurMatches < 600")
    submit(terminal, 700)
    terminal.await_output("condor_status pier -af LastCycleMatches", "600")
