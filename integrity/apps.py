from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class IntegrityConfig(AppConfig):
    name = "integrity"

    def ready(self) -> None:
        from integrity import rebuilding
        from integrity.verify import OTHER_APPS_CHECKS, cage, limits

        OTHER_APPS_CHECKS["the tables' limits"] = limits.check
        OTHER_APPS_CHECKS["the fills and credits"] = cage.check_transfers
        OTHER_APPS_CHECKS["the meters' adjustments"] = cage.check_meter_adjustments
        post_migrate.connect(rebuilding.after_migration, sender=apps.get_app_config("tables"))
