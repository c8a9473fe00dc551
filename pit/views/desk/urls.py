from django.urls import path

from payouts.views import reports
from pit.desk.reports import CashLog
from pit.views.desk import buy_ins, figures, people, tax_forms

app_name = "desk"
urlpatterns = [
    path("", people.listing, name="players"),
    path("<int:player_id>/", people.player, name="player"),
    path("<int:player_id>/identity/", people.identify, name="identify"),
    path("seated/", people.guests, name="guests"),
    path("seated/name/", people.name_guest, name="name-guest"),
    path("ratings/", figures.ratings, name="ratings"),
    path("buy-ins/", buy_ins.listing, name="buy-ins"),
    path("buy-ins/new/", buy_ins.record, name="record-buy-in"),
    path("buy-ins/<slug:buy_in_id>/void/", buy_ins.void, name="void-buy-in"),
    path("cash/", reports.page(CashLog), name="cash-report"),
    path("cash/sheet/", buy_ins.sheet, name="cash-sheet"),
    path("alerts/seen/", buy_ins.alert_seen, name="alert-seen"),
    path("jackpots/", tax_forms.listing, name="jackpots"),
    path("jackpots/readings/", figures.readings, name="readings"),
    path("jackpots/forms/<uuid:form_id>/", tax_forms.worksheet, name="tax-form"),
    path("jackpots/forms/<uuid:form_id>/void/", tax_forms.void, name="void-tax-form"),
    path("jackpots/<slug:round_id>/<int:seat>/<slug:bet>/", tax_forms.jackpot, name="jackpot"),
    path("thresholds/", figures.thresholds, name="thresholds"),
]
