# From what `explain --format json` gives for the steps of one of worlds.js's walks, in $explained,
# the steps in which the page claims anything else.
def rows($name): to_entries[] | select(.key == $name or (.key | startswith($name + ":")));
def outcome: {action, target, reason, change, released};

.steps | to_entries[] | .value.claims as $page | $explained[.key] as $tool
| select([
    $page.machines == [$tool | (.machines // [.])[] | outcome],
    ($page.scores[] | . as $row
        | any($tool.scores | rows([$row.name, $row.target // empty] | join(":")); .value - $row.score | fabs < 1e-8)),
    ($page.excluded[] | . as $name | any($tool.excluded | rows($name); true) and all($tool.scores | rows($name); false)),
    ($page.eligible[] | . as $name | all($tool.excluded | rows($name); false))
  ] | all | not)
| {case: .value.copy, $page, tool: ($tool | {scores, excluded, summary})}
