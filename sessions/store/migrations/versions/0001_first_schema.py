"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    study = op.create_table(
        "study",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(n, sa.Integer, nullable=False) for n in ("enrolled", "erased", "scrubbed")),
        sa.Column("local_participant", sa.Integer),
        sa.Column("moved_to", sa.Text),
    )
    op.bulk_insert(study, [{"id": 1, "enrolled": 0, "erased": 0, "scrubbed": 0}])
    op.create_table(
        "participants",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("scripted", sa.Boolean, nullable=False),
        sa.Column("head", sa.Text, nullable=False),
        sa.Column("build", sa.Text),
        *(sa.Column(f"seat_{part}", sa.Integer) for part in ("group", "order", "variant")),
        sa.Column("seed", sa.BigInteger),
        sa.Column("completion_code", sa.Text),
        sa.Column("events", sa.Integer),
        sa.Column("position", sa.Text),
        sa.Column("progress", sa.Double),
        *(sa.Column(name, sa.BigInteger) for name in ("enrolled_ms", "active_ms")),
        sa.Column("returned", sa.Boolean),
        *(sa.Column(name, sa.BigInteger) for name in ("holder", "seen_ms")),
    )
    key = ["participant", "number"]
    op.create_table(
        "events",
        *(sa.Column(name, sa.Integer, primary_key=True, autoincrement=False) for name in key),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("utc_ms", "at_ms")),
        sa.Column("kind", sa.Text, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("value", "outcome")),
        sa.Column("link", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    is_result = sa.text("(outcome IS NOT NULL OR kind = 'note')")
    op.create_index("results", "events", key, sqlite_where=is_result, postgresql_where=is_result)
    op.create_table(
        "codes",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("scripted", sa.Boolean, nullable=False),
        sa.Column("participant", sa.Integer, unique=True),
        sa.Column("recruitment_id", sa.Text),
    )
    op.create_table(
        "shared",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
