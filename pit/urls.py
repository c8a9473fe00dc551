from django.urls import path

from pit.views import (
    cameras,
    corrections,
    dealers,
    findings,
    floor,
    house_way,
    limits,
    rounds,
    search,
    second_look,
)

app_name = "pit"
urlpatterns = [
    path("floor/", floor.page, name="floor"),
    path("floor/calls/", floor.calls, name="calls"),
    path("floor/calls/<slug:code>/", floor.answer, name="answer"),
    path("floor/refused/", floor.dismiss, name="dismiss"),
    path("floor/tables/<slug:code>/limits/", limits.page, name="limits"),
    path("cameras/", cameras.listing, name="cameras"),
    path("cameras/<slug:code>/", cameras.page, name="camera"),
    path("cameras/<slug:code>/newest/", cameras.newest, name="camera-newest"),
    path("findings/", findings.queue, name="findings"),
    path("findings/<int:finding_id>/", findings.review, name="review"),
    path("rounds/", search.page, name="search"),
    path("rounds/<slug:round_id>/", rounds.page, name="round"),
    path("rounds/<slug:round_id>/pictures/<slug:sha256>/", cameras.picture, name="picture"),
    path("rounds/<slug:round_id>/adjust/", corrections.ask, name="adjust"),
    path("rounds/<slug:round_id>/void/", corrections.ask, {"void": True}, name="void"),
    path("findings/corrections/", corrections.listing, name="corrections"),
    path("findings/corrections/<uuid:proposal_id>/", corrections.decide, name="correction"),
    path("findings/second-look/", second_look.listing, name="looks"),
    path("findings/second-look/<slug:round_id>/", second_look.enter, name="look"),
    path("dealers/", dealers.overview, name="dealers"),
    path("dealers/<int:staff_id>/", dealers.one, name="dealer"),
    path("house-way/", house_way.look_up, name="house-way"),
]
