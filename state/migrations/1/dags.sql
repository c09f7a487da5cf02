-- DAGs that have started and not yet ended, by the cluster of their condor_dagman job.
CREATE TABLE dags (
    cluster INTEGER PRIMARY KEY,
    lock BLOB NOT NULL,     -- the lock file's real path: only one DAG may have it
    plan TEXT NOT NULL,     -- JSON of what was decided at the start
    progress TEXT NOT NULL  -- JSON of its stage, status and totals
);

-- The text of a DAG's files when it started, so that it resumes as the same DAG.
CREATE TABLE dag_files (
    dag INTEGER NOT NULL,
    name BLOB NOT NULL,
    text BLOB NOT NULL,
    UNIQUE (dag, name)
);

-- Nodes that have begun. `cluster` is set only while the node's jobs are in the queue.
CREATE TABLE dag_nodes (
    dag INTEGER NOT NULL,
    name BLOB NOT NULL,
    cluster INTEGER,
    record TEXT NOT NULL,
    PRIMARY KEY (dag, name)
) WITHOUT ROWID;
CREATE INDEX dag_nodes_queued ON dag_nodes (dag, cluster) WHERE cluster IS NOT NULL;
