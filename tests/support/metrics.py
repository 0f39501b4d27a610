"""Reading /metrics as Prometheus does."""

from prometheus_client.parser import text_string_to_metric_families


async def figures(site, **options):
    """Each sample's value, by its name and labels as they are written."""
    text = (await site.http.get("/metrics", **options)).raise_for_status().text
    found = {}
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            labels = ",".join(f'{name}="{value}"' for name, value in sample.labels.items())
            found[f"{sample.name}{{{labels}}}" if labels else sample.name] = sample.value
    return found
