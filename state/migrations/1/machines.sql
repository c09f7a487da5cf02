-- What each running job holds of a slot: a JSON list of the fields of a lease.
CREATE TABLE leases (
    job INTEGER PRIMARY KEY,
    fields TEXT NOT NULL
);

-- Ads sent by condor_advertise. `kind` stands for the update command, and `name` is JSON.
-- The last three columns record matches with grid jobs.
CREATE TABLE advertised (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    expires INTEGER NOT NULL,
    shape INTEGER NOT NULL,
    cells TEXT NOT NULL,
    last_cycle INTEGER,
    last_cycle_matches INTEGER NOT NULL DEFAULT 0,
    total_matches INTEGER NOT NULL DEFAULT 0,
    UNIQUE (kind, name)
);

CREATE TABLE collector (updates INTEGER NOT NULL);
INSERT INTO collector VALUES (0);
