from django.apps import AppConfig


class PitConfig(AppConfig):
    name = "pit"

    def ready(self) -> None:
        from integrity.verify import OTHER_APPS_CHECKS
        from pit.verify import check_queue

        OTHER_APPS_CHECKS["the findings"] = check_queue
