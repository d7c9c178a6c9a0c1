"""The addresses under a competition's own."""

from django.urls import include, path

from ladder.web.views import competitions, milestones, people, rosters, teams

of_a_milestone = [
    path("", milestones.milestone, name="milestone"),
    path("edit/", milestones.edit, name="milestone_edit"),
    path("delete/", milestones.delete, name="milestone_delete"),
    path("hand-in/", milestones.hand_in, {"practice": False}, name="milestone_hand_in"),
    path("practise/", milestones.hand_in, {"practice": True}, name="milestone_practise"),
    path("extend/", milestones.extend, name="milestone_extend"),
    path("play-again/", milestones.play_again, name="milestone_play_again"),
    path("release/", milestones.release, {"released": True}, name="milestone_release"),
    path("hold/", milestones.release, {"released": False}, name="milestone_hold"),
    path("teams/<int:team_id>/", milestones.team, name="milestone_team"),
    path("teams/<int:team_id>/play-again/", milestones.play_again, name="milestone_team_again"),
    path("teams/<int:team_id>/override/", milestones.override, name="milestone_override"),
]
of_a_team = [
    path("", teams.team, name="team"),
    path("change/", teams.change, name="team_change"),
    path("join/", teams.join_or_leave, {"joins": True}, name="team_join"),
    path("leave/", teams.join_or_leave, {"joins": False}, name="team_leave"),
]

urlpatterns = [
    path("", competitions.competition, name="competition"),
    path("edit/", competitions.edit, name="competition_edit"),
    path("join/", competitions.join, name="competition_join"),
    path("code/", competitions.replace_code, name="competition_code"),
    path("log/", competitions.log, name="competition_log"),
    path("end/", competitions.end_of_term, name="competition_end"),
    path("archive/", competitions.archive, {"archived": True}, name="competition_archive"),
    path("reopen/", competitions.archive, {"archived": False}, name="competition_reopen"),
    path("erase/", competitions.erase, name="competition_erase"),
    path("people/", people.overview, name="competition_people"),
    path("people/add/", people.add, name="competition_add"),
    path("people/<slug:name>/remove/", people.remove, name="competition_remove"),
    path("mail-links/", people.mail_links, name="competition_mail_links"),
    path("roster/", rosters.load, name="competition_roster"),
    path("teams/", teams.team_list, name="teams"),
    path("teams/<int:team_id>/", include(of_a_team)),
    path("new/milestone/", milestones.edit, name="new_milestone"),
    path("new/milestone/odds/", milestones.odds, name="milestone_odds"),
    path("milestones/<slug:milestone>/", include(of_a_milestone)),
]
