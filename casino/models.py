import hashlib
import secrets
import uuid
from pathlib import Path
from typing import ClassVar, Self

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models
from django.utils import timezone

from casino.db import sql


class Role(models.TextChoices):
    DEALER = "dealer", "Dealer"
    PIT = "pit", "Pit boss"
    ACCOUNTING = "accounting", "Accounting"
    CAGE = "cage", "Cage cashier"
    SECURITY = "security", "Security officer"
    AUDITOR = "auditor", "Auditor"
    ADMINISTRATOR = "administrator", "Administrator"


# They sign on other people's screens, so each needs a PIN.
SIGNING_ROLES = (Role.DEALER, Role.PIT, Role.CAGE, Role.SECURITY)
# They have no desk, so they need no password.
ROLES_WITHOUT_PASSWORD = (Role.DEALER, Role.SECURITY)


class Trust(models.TextChoices):
    """How sure the house is that a sign-in is its owner's alone, and not an administrator's too."""

    GIVEN = "given", "An administrator chose the password"
    OWN = "own", "Awaits a colleague's confirmation"
    CONFIRMED = "confirmed", "Confirmed"


class Staff(AbstractBaseUser):
    """History names people by username, so one is never changed and nobody is deleted."""

    username = models.CharField(
        max_length=80,
        unique=True,
        validators=[RegexValidator(r"^\w[\w .'@-]*\Z", "Use letters, digits, spaces and .'@-_")],
    )
    name = models.CharField(max_length=80, blank=True)
    role = models.CharField(max_length=16, choices=Role)
    pin = models.CharField(max_length=128, blank=True, editable=False)
    is_active = models.BooleanField("active", default=True)
    # Each session holds a copy, so a new stamp ends them all.
    session_stamp = models.CharField(max_length=32, blank=True, editable=False)
    trust = models.CharField(max_length=12, choices=Trust, default=Trust.CONFIRMED, editable=False)
    trust_lost_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = "username"
    REQUIRED_FIELDS = ["role"]

    class Meta:
        ordering = ["username"]
        verbose_name_plural = "staff"

    def __str__(self) -> str:
        return self.name or self.username

    @classmethod
    def named(cls, typed: str) -> Self | None:
        """The person with this username, in any case. Where two fit, it must be exact."""
        # In Python, since SQLite knows the case of ASCII letters only.
        folded = cls.normalize_username(typed).casefold()
        usernames = cls.objects.values_list("username", flat=True)
        alike = [name for name in usernames if cls.normalize_username(name).casefold() == folded]
        if typed in alike:
            return cls.objects.get(username=typed)
        return cls.objects.get(username=alike[0]) if len(alike) == 1 else None

    @property
    def label(self) -> str:
        """The name, with the username that tells namesakes apart."""
        if str(self).casefold() == self.username.casefold():
            return str(self)
        return f"{self.name} ({self.username})"

    @property
    def needs_pin(self) -> bool:
        return self.role in SIGNING_ROLES

    @property
    def needs_password(self) -> bool:
        return self.role not in ROLES_WITHOUT_PASSWORD

    def set_pin(self, pin: str) -> None:
        self.pin = make_password(pin)

    def end_sessions(self) -> None:
        """Once saved, this signs the person out everywhere, for good."""
        self.session_stamp = secrets.token_hex(16)

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + self.session_stamp


class Token(models.Model):
    """An API token. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    staff = models.ForeignKey(Staff, models.PROTECT, related_name="tokens")
    table = models.CharField(max_length=64, blank=True)
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.staff}'s token"

    @staticmethod
    def digest_of(secret: str) -> str:
        # A token is random and long, so a fast hash is as safe as a slow one.
        return hashlib.sha256(secret.encode()).hexdigest()

    @classmethod
    def issue(cls, staff: Staff, table: str = "") -> str:
        secret = "chung_" + secrets.token_urlsafe(32)
        cls.objects.create(digest=cls.digest_of(secret), staff=staff, table=table)
        return secret


def three_shifts() -> dict[str, str]:
    return {"day": "06:00", "swing": "14:00", "grave": "22:00"}


class House(models.Model):
    """The property's own settings: one row."""

    name = models.CharField(max_length=80, default="Chung")
    day_starts = models.PositiveSmallIntegerField(default=6, validators=[MaxValueValidator(23)])
    shifts = models.JSONField(default=three_shifts)  # each name, with its local start as HH:MM
    chip_counts = models.BooleanField(default=True)
    # Whether fills and credits go through the cage. Setting up a new house turns it on.
    cage_steps = models.BooleanField(default=False)
    variance_threshold_cents = models.BigIntegerField(default=25_00)
    picture_days = models.PositiveSmallIntegerField(
        default=7
    )  # how long cameras' pictures are kept

    def __str__(self) -> str:
        return self.name

    @classmethod
    def get(cls) -> Self:
        return sql.get(cls, 1) or cls(pk=1)


class Clock(models.Model):
    """The property's time zone: one row, stored when the house is first served or filled."""

    time_zone = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.time_zone


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    task = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    title = models.CharField(max_length=200)
    key = models.CharField(max_length=200, null=True, unique=True)  # noqa: DJ001 - nulls may repeat
    owner = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="jobs")
    roles = models.JSONField(default=list)  # who else may see it
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    percent = models.PositiveSmallIntegerField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    file = models.CharField(max_length=300, blank=True)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-made_at"]

    def __str__(self) -> str:
        return self.title

    @property
    def finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)

    @property
    def is_lost(self) -> bool:
        """It made a file, which has since been deleted."""
        return self.state == self.State.DONE and bool(self.file) and not self.path.is_file()

    @property
    def path(self) -> Path:
        return Path(settings.CHUNG_DATA, "exports", self.file)
