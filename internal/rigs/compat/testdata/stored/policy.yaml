# The team's policy for the shelf.
max-effect: update
dryRun: yes
exclude-tools:
  - get-page
  - post-*
max_output: 50000
header: ["X-Branch: north, east"]
