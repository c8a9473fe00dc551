from django.urls import include, path

from rulebook import draft_views, editor, views

app_name = "rulebook"

_of_a_draft = [
    path("", draft_views.overview, name="draft"),
    path("hand/", draft_views.try_hand, name="hand"),
    path("round/", draft_views.try_round, name="round"),
    path("settings/", editor.settings, name="settings"),
    path("way/", editor.way, name="way"),
    path("way/arrange/", editor.arrange_way, name="arrange-way"),
    path("way/new/", editor.rule, name="rule"),
    path("way/<int:number>/", editor.rule, name="rule"),
    path("bets/", editor.bets, name="bets"),
    path("bets/<int:bet_number>/", editor.bet, name="bet"),
    path("bets/<int:bet_number>/new/", editor.line, name="line"),
    path("bets/<int:bet_number>/<int:number>/", editor.line, name="line"),
    path("restore/<int:revision_id>/", editor.restore, name="restore"),
    path("discard/", editor.discard, name="discard"),
]
urlpatterns = [
    path("", views.listing, name="list"),
    path("history/", views.history, name="history"),
    path("import/", views.import_file, name="import"),
    path("drafts/<int:draft_id>/", include(_of_a_draft)),
    path("<slug:digest>/", views.rule_card, name="card"),
    path("<slug:digest>/file/", views.export, name="export"),
    path("<slug:digest>/copy/", views.copy, name="copy"),
    path("<slug:digest>/proof/", views.prove, name="proof"),
    path("<slug:digest>/publish/", views.publish, name="publish"),
]
