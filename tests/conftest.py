from hypothesis import HealthCheck, settings

# Seeded, and with no deadline, since a first call may compile.
settings.register_profile(
    "balance",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
)
settings.load_profile("balance")
