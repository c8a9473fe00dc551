"""Tax numbers are stored encrypted, and each reading of one is sealed.

Their key is derived from the chain's, so the copy that a house keeps of that is all it needs.
"""

import base64

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.utils import timezone

from casino.db import locks
from casino.history import chain, keyring
from paigow.errors import Conflict
from players.models import Identity, TaxNumberReading


def put(identity: Identity, number: str) -> None:
    """Gives an unsaved identity its number."""
    key = keyring.sealing_key()
    identity.encrypted_number = _cipher(key).encrypt(number.encode()).decode()
    identity.number_ends, identity.key_id = number[-4:], keyring.id_of(key)


def read(identity: Identity, by: str, purpose: str) -> str:
    if not identity.encrypted_number:
        return ""
    key = keyring.held().get(identity.key_id)
    if key is None:
        raise Conflict(
            "no-key",
            f"This tax number cannot be read until key {identity.key_id} is put back in "
            f"{keyring.path().parent}.",
        )
    try:
        number = _cipher(key).decrypt(identity.encrypted_number).decode()
    except InvalidToken:
        raise Conflict("row-unreadable", "This tax number is damaged: run verify.") from None
    with locks.locked_transaction():
        reading = TaxNumberReading(identity=identity, purpose=purpose, by=by, at=timezone.now())
        chain.seal(chain.PROPERTY, "reading of a tax number", [reading])
    return number


def _cipher(chain_key: str) -> Fernet:
    # Stored numbers depend on this derivation, so it can never change.
    derived = HKDF(SHA256(), 32, salt=None, info=b"chung tax numbers").derive(chain_key.encode())
    return Fernet(base64.urlsafe_b64encode(derived))
