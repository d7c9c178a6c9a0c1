from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("bots", "0001_initial")]

    operations = [migrations.RenameField("bot", "abort_strikes", "demerits")]
