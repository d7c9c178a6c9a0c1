from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group

from ladder.accounts import services
from ladder.accounts.models import User
from ladder.api.admin import service_action

admin.site.site_header = admin.site.site_title = "Tabletop Ladder"
admin.site.unregister(Group)


@admin.register(User)
class Users(UserAdmin):
    list_display = ["username", "email", "is_active", "is_organiser", "date_joined"]
    list_filter = ["is_active", "is_organiser"]
    search_fields = ["username", "email"]
    filter_horizontal = []
    # Users change their own. Password resets go by a second record, which this would leave stale.
    readonly_fields = ["email"]
    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "is_organiser"]})]
    actions = [service_action(services.approve, "Approve the chosen sign-ups")]
