from django import template

from integrity import last_runs

register = template.Library()


@register.inclusion_tag("integrity/alarms.html")
def record_alarms() -> dict[str, object]:
    return {"alarms": last_runs.alarms()}
