-- A job's ad is its cluster's record, then its cells in job_columns, then its layer.
-- A job's id is cluster << 32 | proc.
-- A cell is a JSON literal, null for undefined, ["text"] for an expression, or [] for none.

CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO counters VALUES ('last_cluster', 0), ('off', 0), ('runner_busy', 0);

-- The attribute names of a record, as a JSON list. A record is a shape and a JSON list of cells.
CREATE TABLE shapes (
    id INTEGER PRIMARY KEY,
    names TEXT NOT NULL UNIQUE
);

-- What a cluster's jobs shared at submission. Never changed.
CREATE TABLE clusters (
    id INTEGER PRIMARY KEY,
    shape INTEGER NOT NULL,
    cells TEXT NOT NULL,
    varying INTEGER NOT NULL,  -- the shape that names this cluster's job_columns
    host TEXT NOT NULL         -- for GlobalJobId
);

-- One attribute, as submitted, of the 1024 jobs whose id >> 10 is `chunk`. Never changed.
-- `cells` is a JSON list or, for long strings, {"start": ..., "end": ..., "middles": [...]}.
CREATE TABLE job_columns (
    chunk INTEGER NOT NULL,
    key TEXT NOT NULL,
    cells TEXT NOT NULL,
    UNIQUE (chunk, key)
);

-- What has changed since submission, shared by the `users` jobs that changed together.
CREATE TABLE layers (
    id INTEGER PRIMARY KEY,
    users INTEGER NOT NULL,
    shape INTEGER NOT NULL,
    cells TEXT NOT NULL
);

-- The queue. `status` repeats JobStatus for the index; layer 0 is no change.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    status INTEGER NOT NULL,
    layer INTEGER NOT NULL
);
CREATE INDEX jobs_by_status ON jobs (status);

-- How many jobs are queued, so that totals cost nothing however long the queue is.
CREATE TABLE tallies (
    owner TEXT NOT NULL,  -- a cell
    universe INTEGER NOT NULL,
    status INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (owner, universe, status)
) WITHOUT ROWID;

CREATE TABLE history (
    position INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    layer INTEGER NOT NULL
);

-- Clusters whose procs from `next_proc` on are stored but not yet queued (max_materialize).
CREATE TABLE factories (
    cluster INTEGER PRIMARY KEY,
    next_proc INTEGER NOT NULL,
    size INTEGER NOT NULL,
    layer INTEGER NOT NULL
);

-- Jobs for which an executor may have live work, with what it needs to find that work again.
CREATE TABLE claims (
    id INTEGER PRIMARY KEY,
    executor TEXT NOT NULL,
    details TEXT NOT NULL
);

-- Jobs that commands have changed and the runner has not seen: all of first..last, or `ids`.
CREATE TABLE notices (
    position INTEGER PRIMARY KEY,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    ids TEXT
);

-- Committed log events that may not have reached their file, which was `size` bytes long.
CREATE TABLE outbox (
    position INTEGER PRIMARY KEY,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    text BLOB NOT NULL
);
