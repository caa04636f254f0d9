# From what `explain --format json` gives for the steps of one of worlds.js's walks, in $explained,
# the steps in which the page claims anything else.
def rows($name): to_entries[] | select(.key == $name or (.key | startswith($name + ":")));
def in_explain:
    {"it is cooling down": "cooldown", "it is done already": "done already", "its score is not above the cutoff": "cutoff",
     "it has failed or is out of time": "failed|timeout", "its score is not a finite number": "finite"}[.]
    // if endswith(" is empty") then " is empty"
       elif endswith("\" is 0") then "\\Q\(.[1:-6])\\E"
       else "" end;
def outcome: {action, target, reason, change, released};

.steps | to_entries[] | .value.claims as $page | $explained[.key] as $tool
| select([
    $page.machines == [$tool | (.machines // [.])[] | outcome],
    ($page.scores[] | . as $row
        | any($tool.scores | rows([$row.name, $row.target // empty] | join(":")); .value - $row.score | fabs < 1e-8)),
    ($page.excluded[] | .name as $name | (.cause | in_explain) as $words
        | any($tool.excluded | rows($name); .value | test($words)) and all($tool.scores | rows($name); false)),
    # Where the node as a whole is excluded, explain may not go into its targets.
    ($page.targets[] | . as $row | $tool.excluded[$row.name] as $said
        | if $row.cause then $tool.scores[$row.name] == null and ($said == null or ($said | test($row.cause | in_explain)))
          else $said == null end),
    ($page.eligible[] | . as $name | all($tool.excluded | rows($name); false))
  ] | all | not)
| {case: .value.copy, $page, tool: ($tool | {scores, excluded, summary})}
