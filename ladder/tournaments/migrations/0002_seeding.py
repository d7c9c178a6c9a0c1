from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial")]

    operations = [
        migrations.RenameField("entry", "seed", "seeding"),
        migrations.RenameField("tournament", "seed_ladder", "source_ladder"),
        migrations.RenameField("tournament", "seed_tournament", "source_tournament"),
    ]
