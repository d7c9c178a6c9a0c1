from django import template

from ladder.accounts import mail

register = template.Library()
register.simple_tag(mail.is_set_up, name="sends_mail")
