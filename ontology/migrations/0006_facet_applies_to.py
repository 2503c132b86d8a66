from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ontology", "0005_facet_owner"),
    ]

    operations = [
        migrations.AddField(
            model_name="facet",
            name="applies_to",
            field=models.CharField(
                choices=[
                    ("manuals", "Manuals"),
                    ("both", "Manuals and records"),
                    ("records", "Records, as content types"),
                ],
                default="manuals",
                help_text="A section or record gets every subject that it names. A record gets one content type, the best.",
                max_length=10,
            ),
        ),
    ]
