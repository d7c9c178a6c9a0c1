"""The pages' addresses.

Forms that create things are under /new/, so that no bot or contest has a name reserved. Route
names have underscores, as the API's routers take those with hyphens.
"""

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path, register_converter
from django.views.generic import RedirectView, TemplateView

from ladder.web import manual
from ladder.web.converters import FullName
from ladder.web.views import (
    account,
    bots,
    comparisons,
    competitions,
    data_folders,
    desk,
    editing,
    editor,
    email,
    friendlies,
    games,
    home,
    ladders,
    match_list,
    matches,
    oidc,
    removal,
    rulings,
    start,
    tournaments,
    workers,
)

register_converter(FullName, "name")

of_a_bot = [
    path("", bots.bot, name="bot"),
    path("describe/", bots.describe, name="bot_describe"),
    path("write/", editor.write, name="bot_write"),
    path("data/", data_folders.replace, name="bot_data"),
    path("key/", bots.rotate_key, name="bot_key"),
    path("challenges/", bots.open_to_challenges, name="bot_challenges"),
    path("people/", bots.open_to_people, name="bot_people"),
    path("unbench/", rulings.unbench, name="bot_unbench"),
    path("bench/", rulings.bench, name="bot_bench"),
    path("versions/", bots.upload, name="bot_upload"),
    path("versions/<int:number>/activate/", bots.roll_back, name="bot_roll_back"),
    path("versions/<int:number>/note/", bots.set_note, name="bot_note"),
    path("versions/<int:number>/remove/", removal.remove_version, name="bot_remove_version"),
    path("comparisons/", comparisons.start, name="bot_compare"),
    path("comparisons/<int:number>/stop/", comparisons.stop, name="bot_stop_comparing"),
    path("rename/", removal.rename, name="bot_rename"),
    path("delete/", removal.delete_bot, name="bot_delete"),
]
of_a_match = [
    path("", matches.match, name="match"),
    path("logs/", matches.logs, name="match_logs"),
    path("positions/", matches.positions, name="match_positions"),
    path("play/", friendlies.from_match, name="match_play"),
    path("cancel/", matches.cancel, name="match_cancel"),
    path("void/", rulings.void, name="match_void"),
    path("play-again/", rulings.play_again, name="match_play_again"),
]
# As `local_pages` has them, so that the viewer serves both.
of_a_seat = [
    path("", friendlies.seat, name="seat"),
    path("sight/", friendlies.sight),
    path("move/", friendlies.move),
    path("hint/", friendlies.hint),
    path("resign/", friendlies.resign),
    path("replay/", friendlies.replay),
    path("replay/replay.jsonl.gz", friendlies.replay_file),
    path("replay/positions/", friendlies.positions),
    path("replay/play/", friendlies.from_friendly),
]
of_a_ladder = [
    path("", ladders.ladder, name="ladder"),
    path("edit/", editing.ladder, name="ladder_edit"),
    path("enter/", ladders.enter, name="ladder_enter"),
    path("withdraw/", ladders.withdraw, name="ladder_withdraw"),
    path("seasons/<int:number>/", ladders.ladder, name="season"),
    path("seasons/<int:number>/rebuild/", ladders.rebuild, name="season_rebuild"),
    path(
        "seasons/<int:number>/disqualify/", rulings.disqualify_in_season, name="season_disqualify"
    ),
    *(
        path(f"{step}/", ladders.step_season, {"step": step}, name=f"season_{step}")
        for step in ladders.SEASON_STEPS
    ),
]
of_a_tournament = [
    path("", tournaments.tournament, name="tournament"),
    path("edit/", editing.tournament, name="tournament_edit"),
    path("enter/", tournaments.enter, name="tournament_enter"),
    path("withdraw/", tournaments.withdraw, name="tournament_withdraw"),
    path("extend/", tournaments.extend, name="tournament_extend"),
    path("disqualify/", rulings.disqualify_in_tournament, name="tournament_disqualify"),
    *(
        path(f"{step}/", tournaments.step, {"step": step}, name=f"tournament_{step}")
        for step in tournaments.STEPS
    ),
]

urlpatterns = [
    path("", home.home, name="home"),
    # Browsers ask for it on pages that name no icon, such as the admin's.
    path("favicon.ico", RedirectView.as_view(url="/static/ladder/logo.svg")),
    path("start/", start.start, name="start"),
    path("start/requirements.txt", start.requirements),
    path("start/games/<slug:game_id>/requirements.txt", start.requirements),
    path("start/packages/<str:file_name>", start.wheel, name="wheel"),
    path("start/starter.zip", start.starter, name="starter"),
    path("start/bot.proto", start.source, {"path": manual.PROTO}, name="bot_proto"),
    path("manual/", RedirectView.as_view(url="/start/#manual")),
    path("manual/<slug:name>/", start.manual_page, name="manual_page"),
    path("manual/files/<path:path>", start.source, name="manual_source"),
    path("games/", games.games, name="games"),
    path("games/<slug:game_id>/", games.game, name="game"),
    path("games/<slug:game_id>/challenge/", matches.challenge, name="challenge"),
    path("games/<slug:game_id>/play/", friendlies.new, name="new_friendly"),
    path("seats/<slug:secret>/", include(of_a_seat)),
    path("invitations/<slug:invitation>/", friendlies.invitation, name="invitation"),
    path("bots/", bots.bots, name="bots"),
    path("bots/<name:name>/", include(of_a_bot)),
    path("matches/", match_list.matches, name="matches"),
    path("matches/<int:match_id>/", include(of_a_match)),
    path("ladders/", ladders.ladders, name="ladders"),
    path("ladders/<name:slug>/", include(of_a_ladder)),
    path("tournaments/", tournaments.tournaments, name="tournaments"),
    path("tournaments/<name:slug>/", include(of_a_tournament)),
    path("rulings/<int:ruling_id>/reverse/", rulings.reverse, name="ruling_reverse"),
    path("competitions/", competitions.competitions, name="competitions"),
    path("competitions/<slug:slug>/", include("ladder.web.competition_urls")),
    path("join/", competitions.join_by_code, name="join"),
    path("welcome/<str:token>/", competitions.welcome, name="welcome"),
    path("new/competition/", competitions.new, name="new_competition"),
    path("new/bot/", bots.new_bot, name="new_bot"),
    path("new/ladder/", editing.ladder, name="new_ladder"),
    path("new/tournament/", editing.tournament, name="new_tournament"),
    path("new/tournament/estimate/", editing.estimate, name="estimate"),
    path("account/", account.account, name="account"),
    path("account/erase/", removal.erase, name="erase"),
    path("account/notices/", account.notices, name="notices"),
    path("account/tokens/", account.new_token, name="new_token"),
    path("account/tokens/<slug:prefix>/revoke/", account.revoke_token, name="revoke_token"),
    path("account/email/", email.email, name="account_email"),
    path("account/oidc/login/", oidc.login, name="oidc_login"),
    path("account/oidc/callback/", oidc.callback, name="oidc_callback"),
    path("account/oidc/connect/", oidc.connect, name="oidc_connect"),
    path("account/oidc/disconnect/", oidc.disconnect, name="oidc_disconnect"),
    path("account/password/reset/", email.ResetPassword.as_view(), name="account_reset_password"),
    # allauth's page here says that an email was sent, whether or not one was.
    path("account/confirm-email/", RedirectView.as_view(pattern_name="account_email")),
    path("account/", include("allauth.account.urls")),
    path("organise/", desk.organise, name="organise"),
    path("organise/sign-ups/<slug:name>/approve/", desk.approve, name="approve"),
    path("organise/sign-ups/<slug:name>/decline/", desk.decline, name="decline"),
    path("new/worker/", workers.add, name="new_worker"),
    path("workers/", workers.workers, name="workers"),
    path("workers/<slug:name>/", workers.worker, name="worker"),
    path("workers/<slug:name>/revoke/", workers.revoke, name="worker_revoke"),
    path("workers/<slug:name>/play-again/", workers.play_again, name="worker_play_again"),
    path("api/docs/", TemplateView.as_view(template_name="api.html"), name="api_docs"),
    # In place of the admin's own login, which has no rate limit.
    path("admin/login/", secure_admin_login(admin.site.login)),
    path("admin/password_change/", RedirectView.as_view(pattern_name="account_change_password")),
]
