"""The key by which participants' SSH clients know the study's server."""

import os

import asyncssh

from engine.errors import UserError
from sessions.store import Store

FILE_NAME = "ssh_host_key"


def host_key(store: Store) -> asyncssh.SSHKey:
    """The one in data/, made if need be. On PostgreSQL, the first server's holds for all."""
    path = store.folder.data / FILE_NAME
    path.parent.mkdir(0o700, exist_ok=True)
    with store.locked():  # two servers may start at once
        if not path.exists():
            draft = path.with_suffix(".new")
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                file.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    try:
        key = asyncssh.read_private_key(path)
    except asyncssh.KeyImportError as error:
        raise UserError(
            f"{path} is not a usable SSH host key: {error}.",
            "Restore it from a backup. If you delete it instead, a new one is made, and ssh warns "
            "everyone who has connected before.",
        ) from None
    if store.database.is_sqlite:
        return key
    shared = store.shared_value("ssh host key", key.export_private_key().decode())
    return asyncssh.import_private_key(shared)
