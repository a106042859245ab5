from random import Random

import pytest

from sessions.audit import audit
from sessions.codes import new_code
from sessions.events import note
from sessions.recording import Recording
from sessions.seat import Status
from sessions.store import Participant, Store
from tests.stored import arrive, finish, run_sql, stored_bytes

MARKER = "my-private-marker"


def crowd(store):
    """Interleaved writes split pages, which leaves stale copies of rows behind."""
    code, random = new_code(), Random(0)
    first = arrive(store)
    store.enrol_recruit(f"{MARKER}-recruit", code)
    holds = [first, store.claim(code), arrive(store), arrive(store)]
    recordings = [Recording(store.folder, hold) for hold in holds]
    for at_ms in range(1500):
        who = random.randrange(4)
        text = (MARKER if who == 1 else "somebody-else") * random.randrange(1, 9)
        recordings[who].apply(note("typed", text=text), at_ms)
        if at_ms % 20 == 19:
            batches = [recording.batch() for recording in recordings]
            store.append(batches)
            for recording, batch in zip(recordings, batches, strict=True):
                recording.mark_saved(batch)
    return code, store.find(code)


def test_withdrawing_leaves_only_the_head_and_the_same_digest(store, cli):
    code, person = crowd(store)
    before = audit(store).digest
    traces = [MARKER.encode(), person.seat.completion_code.encode()]
    assert all(trace in stored_bytes(store) for trace in traces)

    assert cli("withdraw", store.folder.path, code.upper(), "--json").json == {
        "participant": person.id,
        "events_erased": person.events,
    }

    files = stored_bytes(store)
    assert not any(trace in files for trace in traces)
    assert b"somebody-else" in files
    remains = Participant(2, person.id, Status.WITHDRAWN, False, person.head)
    assert store.find(person.id) == remains
    assert set(run_sql(store, "SELECT * FROM participants WHERE number = 2")[0][5:]) == {None}
    assert audit(store, before).faults == []
    assert "already erased" in cli("withdraw", store.folder.path, person.id).out
    assert "already erased" in cli("withdraw", store.folder.path, code).err


def test_withdrawing_never_claims_success_while_a_reader_keeps_the_data_alive(store, cli):
    _, person = crowd(store)
    with Store(store.folder) as exporter, exporter.snapshot() as now:
        now.enrolled()
        result = cli("withdraw", store.folder.path, person.id, "--wait", 0)
        assert result.status == 2
        assert "traces" in result.err
        assert len(list(now.events(person))) == person.events
    assert cli("withdraw", store.folder.path, person.id).status == 0
    assert MARKER.encode() not in stored_bytes(store)


@pytest.mark.parametrize("name", ["", "%", "p-", "2"])
def test_a_wrong_name_erases_nobody(store, cli, name):
    person = finish(store, arrive(store))
    assert cli("withdraw", store.folder.path, name).status == 2
    assert store.participants() == [person]
