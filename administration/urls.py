from django.urls import path

from administration import account, staff_views, views

app_name = "administration"
urlpatterns = [
    path("account/", account.page, name="account"),
    path("account/confirm/<int:staff_id>/", account.confirm, name="confirm"),
    path("staff/", staff_views.staff, name="staff"),
    path("staff/add/", staff_views.hire, name="hire"),
    path("staff/<int:staff_id>/", staff_views.person, name="person"),
    path("staff/<int:staff_id>/secrets/", staff_views.secrets, name="secrets"),
    path("staff/<int:staff_id>/unlock/", staff_views.unlock, name="unlock"),
    path("staff/<int:staff_id>/tokens/", staff_views.issue_token, name="issue-token"),
    path(
        "staff/<int:staff_id>/tokens/<int:number>/revoke/",
        staff_views.revoke_token,
        name="revoke-token",
    ),
    path("tables/", views.tables, name="tables"),
    path("tables/add/", views.add_table, name="add-table"),
    path("tables/<slug:code>/edit/", views.table, name="table"),
    path("property/", views.house, name="house"),
    path("log/", views.log, name="log"),
]
