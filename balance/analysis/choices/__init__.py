"""What `choices` found: what each decision offers and is worth, and which builds are viable."""
