from django.apps import AppConfig


class PitConfig(AppConfig):
    name = "pit"

    def ready(self) -> None:
        from integrity.verify import OTHER_APPS_CHECKS
        from pit.desk import verify as desk
        from pit.verify import check_pictures, check_queue

        OTHER_APPS_CHECKS["the findings"] = check_queue
        OTHER_APPS_CHECKS["the pictures"] = check_pictures
        OTHER_APPS_CHECKS["the players"] = desk.check_players
        OTHER_APPS_CHECKS["the buy-ins"] = desk.check_buy_ins
        OTHER_APPS_CHECKS["the tax forms"] = desk.check_tax_forms
