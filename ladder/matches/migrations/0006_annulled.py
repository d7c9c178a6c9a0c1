from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0005_fault_summary"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="annulled",
            field=models.CharField(
                blank=True, choices=[("void", "Void"), ("struck", "Struck")], max_length=10
            ),
        ),
    ]
