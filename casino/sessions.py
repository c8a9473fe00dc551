"""Django's sessions in the database, read without the ORM: each tablet asks every two seconds."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from casino.db import sql


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        session = sql.get(Session, key) if key.isalnum() else None
        if session and session.expire_date > timezone.now():
            return self.decode(session.session_data)
        return super().load()  # which forgets the dead key
