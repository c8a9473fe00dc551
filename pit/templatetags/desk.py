from datetime import date

from django import template

from casino.models import Staff
from casino.roles import hidden_round
from paigow.documents import Json
from pit.desk import alerts

register = template.Library()


@register.inclusion_tag("pit/desk/alerts.html")
def player_alerts(reader: Staff, day: date) -> Json:
    return {"player_alerts": alerts.standing(day, hidden_round(reader)), "day": day}
