"""Operations on a pool: submit, act, edit and query."""
