from django.apps import AppConfig
from django.db.models.signals import post_migrate


class HistoryConfig(AppConfig):
    name = "casino.history"
    label = "manage"  # the chain hashes each row with its app's label, so this cannot change

    def ready(self) -> None:
        from casino.history import triggers

        post_migrate.connect(triggers.after_migration, sender=self)
