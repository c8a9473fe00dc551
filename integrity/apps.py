from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class IntegrityConfig(AppConfig):
    name = "integrity"

    def ready(self) -> None:
        from integrity import rebuilding

        post_migrate.connect(rebuilding.after_migration, sender=apps.get_app_config("tables"))
