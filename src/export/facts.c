/* The constants and lists by which the shared runtime knows one model. */
#include "export/exporter.h"

#include "base/limits.h"
#include "model/log_keys.h"

#define EMIT_INT(exporter, name, value) EMIT(exporter, "const %s = %d\n", name, (int)(value))
#define EMIT_TRUTH(exporter, name, value)                                                          \
    EMIT(exporter, "const %s = %s\n", name, script_truth(value))

/* A list with an item for each `index` below the count. */
#define EMIT_LIST(exporter, heading, count, format, item)                                          \
    do {                                                                                           \
        EMIT(exporter, "list %s = [", heading);                                                    \
        for (int index = 0; index < (count); index++) {                                            \
            EMIT(exporter, format ", ", item);                                                     \
        }                                                                                          \
        EMIT(exporter, "]\n");                                                                     \
    } while (0)
#define EMIT_INTS(exporter, name, count, item) EMIT_LIST(exporter, name ": int", count, "%d", item)
#define EMIT_TRUTHS(exporter, name, count, item)                                                   \
    EMIT_LIST(exporter, name ": bool", count, "%s", script_truth(item))
#define EMIT_NUMBERS(exporter, name, count, item)                                                  \
    EMIT_LIST(exporter, name ": num", count, "%s", script_number(exporter, item))
#define EMIT_TEXTS(exporter, name, count, item)                                                    \
    EMIT_LIST(exporter, name ": text", count, "%s", script_text(exporter, item))

/* ---- Memory ---- */

/* The parts of `memory`, in order. The rest of a state has variables of its own. */
typedef enum { MEMORY_RISES, MEMORY_FALLS, MEMORY_STANDS, MEMORY_ELSEWHERE } MemoryPart;

static MemoryPart part_of(StateKind kind) {
    if (kind < STATE_ELAPSED || kind == STATE_RESTING) {
        return MEMORY_ELSEWHERE;
    }
    if (kind == STATE_ELAPSED || kind == STATE_CELL_TIMER) {
        return MEMORY_RISES;
    }
    return kind == STATE_COOLDOWN ? MEMORY_FALLS : MEMORY_STANDS;
}

static const char *name_position(Exporter *exporter, const StateVariable *variable) {
    static const char *const stems[] = {
        [STATE_ELAPSED] = "at_elapsed", [STATE_COOLDOWN] = "at_cooldown",
        [STATE_CELL] = "at_cell",       [STATE_CELL_TIMER] = "at_timer",
        [STATE_STACK_RANK] = "at_rank", [STATE_SUSPENDED] = "at_suspended",
        [STATE_RETRIES] = "at_retries", [STATE_REPEATS] = "at_repeats"};
    const Model *model = exporter->model;
    const char *owner = "";
    if (variable->kind == STATE_CELL || variable->kind == STATE_CELL_TIMER) {
        owner = model->cells[variable->owner].name;
    } else if (variable->kind != STATE_ELAPSED) {
        owner = exporter->node_words[variable->owner];
    } else if (model->machine_count > 1) {
        owner = exporter->node_words[exporter->layout->machines[variable->owner].root];
    }
    owner = variable->depth > 0 ? TEXT(exporter, "%s %d", owner, variable->depth) : owner;
    return words_in_style(own_name(exporter, stems[variable->kind], owner), "upper",
                          exporter->arena);
}

void facts_lay_out_memory(Exporter *exporter) {
    static const char *const ends[] = {"FIRST_COOLDOWN", "END_OF_COOLDOWNS", "MEMORY"};
    const StateLayout *layout = exporter->layout;
    exporter->node_words = ARENA_NEW(exporter->arena, const char *, exporter->model->node_count);
    for (int node = 0; node < exporter->model->node_count; node++) {
        exporter->node_words[node] = node == ROOT ? "root"
                                                  : words_of(exporter->model->nodes[node].name,
                                                             FOREIGN_DROPPED, exporter->arena);
    }
    exporter->positions = ARENA_NEW(exporter->arena, int, layout->count);
    exporter->position_names = ARENA_NEW(exporter->arena, const char *, layout->count);
    double *initial = ARENA_NEW(exporter->arena, double, layout->count);
    int count = 0;
    for (MemoryPart part = MEMORY_RISES; part < MEMORY_ELSEWHERE; part++) {
        for (int index = 0; index < layout->count; index++) {
            if (part_of(layout->variables[index].kind) == part) {
                exporter->position_names[index] =
                    name_position(exporter, &layout->variables[index]);
                EMIT_INT(exporter, exporter->position_names[index], count);
                initial[count] = layout->variables[index].initial;
                exporter->positions[index] = count++;
            }
        }
        EMIT_INT(exporter, ends[part], count);
    }
    EMIT_NUMBERS(exporter, "INITIAL_MEMORY", count, initial[index]);
}

static int position(const Exporter *exporter, int variable) {
    return variable < 0 ? -1 : exporter->positions[variable];
}

static const StateVariable *target_variable(const StateLayout *layout, int target) {
    return &layout->variables[layout->targets[target]];
}

static int resting_cooldown(const Exporter *exporter, int target) {
    const StateVariable *variable = target_variable(exporter->layout, target);
    return variable->kind == STATE_RESTING
               ? position(exporter,
                          exporter->layout->nodes[variable->owner].cooldown + variable->depth)
               : -1;
}

static void write_state(Exporter *exporter) {
    const StateLayout *layout = exporter->layout;
    const NodeLayout *nodes = layout->nodes;
    const int count = exporter->model->node_count;
    EMIT_TRUTH(exporter, "HAS_COOLDOWNS", layout_keeps(layout, STATE_COOLDOWN));
    EMIT_TRUTH(exporter, "HAS_RESTING", layout_keeps(layout, STATE_RESTING));
    EMIT_TRUTH(exporter, "HAS_RETRIES", layout_keeps(layout, STATE_RETRIES));
    EMIT_TRUTH(exporter, "HAS_REPEATS", layout_keeps(layout, STATE_REPEATS));
    EMIT_TRUTH(exporter, "HAS_STACK", layout_keeps(layout, STATE_STACK_RANK));
    EMIT_INT(exporter, "TARGETS", layout->target_count);
    EMIT_INTS(exporter, "TIMERS", exporter->model->machine_count,
              position(exporter, layout->machines[index].elapsed));
    EMIT_INTS(exporter, "COOLDOWNS", count, position(exporter, nodes[index].cooldown));
    EMIT_INTS(exporter, "RETRIES", count, position(exporter, nodes[index].retries));
    EMIT_INTS(exporter, "REPEATS", count, position(exporter, nodes[index].repeats));
    EMIT_INTS(exporter, "STACK_RANKS", count, position(exporter, nodes[index].stack_rank));
    EMIT_INTS(exporter, "FIRST_RESTING", count,
              nodes[index].resting < 0 ? -1 : layout->variables[nodes[index].resting].target);
    EMIT_INTS(exporter, "RESTING_NODES", layout->target_count,
              target_variable(layout, index)->owner);
    EMIT_INTS(exporter, "RESTING_COOLDOWNS", layout->target_count,
              resting_cooldown(exporter, index));
}

static void write_cells(Exporter *exporter) {
    const Model *model = exporter->model;
    const StateLayout *layout = exporter->layout;
    const int count = model->cell_names.count;
    const FormerNames *former = model->cell_names.former;
    const int spellings = count + (former ? former->names.count : 0);
    EMIT_INT(exporter, "CELLS", count);
    EMIT_TEXTS(exporter, "CELL_NAMES", count, model->cells[index].name);
    EMIT_TRUTHS(exporter, "IS_LATCH", count, model->cells[index].kind == CELL_LATCH);
    EMIT_TRUTHS(exporter, "IS_UNBOUNDED", count,
                isinf(layout->variables[layout_cell(layout, index)].high));
    EMIT_INTS(exporter, "CELL_VALUES", count, position(exporter, layout_cell(layout, index)));
    EMIT_INTS(exporter, "CELL_TIMERS", count, position(exporter, layout_cell(layout, index) + 1));
    EMIT_INT(exporter, "CELL_SPELLING_COUNT", spellings);
    EMIT_TEXTS(exporter, "CELL_SPELLINGS", spellings,
               index < count ? model->cells[index].name : former->names.names[index - count]);
    EMIT_INTS(exporter, "SPELLED_CELLS", spellings,
              index < count ? index : former->numbers[index - count]);
}

/* ---- Nodes ---- */

/* Each node's bare name, and then its former names. One with a slash in it is a whole path. */
static void write_spellings(Exporter *exporter) {
    const Model *model = exporter->model;
    const char **spellings = NULL;
    int *parents = NULL, *firsts = ARENA_NEW(exporter->arena, int, model->node_count + 1);
    int count = 0, parent_count = 0;
    for (int number = ROOT + 1; number < model->node_count; number++) {
        const Node *node = &model->nodes[number];
        for (int was = -1; was < node->was_count; was++) {
            const char *name = was < 0 ? node->does : node->was[was];
            *TOOL_PUSH(exporter->arena, spellings, count) = name;
            *TOOL_PUSH(exporter->arena, parents, parent_count) =
                was >= 0 && strchr(name, '/') ? ROOT : node->parent;
        }
        firsts[number + 1] = count;
    }
    EMIT_TEXTS(exporter, "SPELLINGS", count, spellings[index]);
    EMIT_INTS(exporter, "SPELLING_PARENTS", count, parents[index]);
    EMIT_INTS(exporter, "FIRST_SPELLINGS", model->node_count + 1, firsts[index]);
}

static void write_nodes(Exporter *exporter) {
    const Model *model = exporter->model;
    const Node *nodes = model->nodes;
    const int count = model->node_count;
    const int *bare_numbers = number_bare_names(exporter, &(Names){.exact = true});
    EMIT_INT(exporter, "NODES", count);
    EMIT_INT(exporter, "DEEPEST", model_depth(model));
    EMIT_INT(exporter, "MACHINES", model->machine_count);
    EMIT_TRUTH(exporter, "IS_ALL", nodes[ROOT].choose == CHOOSE_ALL);
    EMIT_TRUTH(exporter, "HAS_TARGETS", log_has_target(model));
    EMIT_TEXTS(exporter, "NODE_NAMES", count, nodes[index].name);
    EMIT_TEXTS(exporter, "BARE_NAMES", count, nodes[index].does);
    EMIT_INTS(exporter, "BARE_NUMBERS", count, bare_numbers[index]);
    EMIT_INTS(exporter, "PARENTS", count, nodes[index].parent);
    EMIT_INTS(exporter, "DEPTHS", count, nodes[index].depth);
    EMIT_INTS(exporter, "MACHINES_OF", model->machine_count > 1 ? count : 1, nodes[index].machine);
    EMIT_INTS(exporter, "LISTS", count, nodes[index].targets);
    EMIT_TRUTHS(exporter, "IS_ACTION", count, node_is_action(&nodes[index]));
    write_spellings(exporter);
}

/* ---- Variables ---- */

static const char *kind_of(const Input *type) {
    static const char *const kinds[] = {[TYPE_NUMBER] = "NUMBER",
                                        [TYPE_BOOL] = "FLAG",
                                        [TYPE_WORD] = "WORD",
                                        [TYPE_LIST] = "LIST",
                                        [TYPE_TEXT] = "TEXT"};
    return type->type == TYPE_NUMBER && type->whole ? "WHOLE" : kinds[type->type];
}

static void write_variables(Exporter *exporter) {
    const ExportVariable *variables = exporter->variables;
    const int count = exporter->variable_count;
    int *firsts = ARENA_NEW(exporter->arena, int, count + 1);
    EMIT(exporter, "list WORDS: text = [");
    for (int number = 0; number < count; number++) {
        const Names *words = &variables[number].type->words;
        for (int index = 0; index < words->count; index++) {
            EMIT(exporter, "%s, ", script_text(exporter, words->names[index]));
        }
        firsts[number + 1] = firsts[number] + words->count;
    }
    EMIT(exporter, "]\n");
    EMIT_INTS(exporter, "FIRST_WORDS", count + 1, firsts[index]);
    EMIT_TEXTS(exporter, "VARIABLE_NAMES", count, variables[index].name);
    EMIT_LIST(exporter, "KINDS: int", count, "%s * 1", kind_of(variables[index].type));
    EMIT_NUMBERS(exporter, "MINIMA", count, variables[index].type->minimum);
    EMIT_NUMBERS(exporter, "MAXIMA", count, variables[index].type->maximum);
    EMIT_TRUTHS(exporter, "CLAMPS", count, variables[index].type->clamps);
    int flags = 0;
    for (int number = 0; number < count; number++) {
        flags += variables[number].type->type == TYPE_BOOL;
    }
    EMIT_INT(exporter, "FLAGS", flags);
    EMIT_INT(exporter, "FIRST_PARAM", exporter->first_param);
    EMIT_INT(exporter, "EVENT_VARIABLE", exporter->event);
    EMIT_INT(exporter, "PROFILE_VARIABLE", exporter->profile);
    EMIT_INT(exporter, "STATUS_VARIABLE", exporter->status);
    EMIT_INT(exporter, "INTENT_VARIABLE", exporter->intent);
    EMIT_INT(exporter, "FIRST_SHARED", exporter->first_shared);
}

static double param_under(const Exporter *exporter, int profile, int param) {
    double value = 0;
    npcwhy_param_value(exporter->compiled, param, profile, &value);
    return value;
}

static void write_params(Exporter *exporter) {
    const int count = exporter->model->param_names.count;
    const int profiles = exporter->model->profile_names.count;
    EMIT_INT(exporter, "PARAMS", count);
    EMIT_INT(exporter, "PROFILES", profiles);
    EMIT(exporter, "// As they are declared, and then under each profile.\n");
    EMIT_NUMBERS(exporter, "PARAM_VALUES", (profiles + 1) * count,
                 param_under(exporter, index / count - 1, index % count));
}

static void write_intents(Exporter *exporter) {
    const Model *model = exporter->model;
    const int count = model->intent_names.count;
    const ExportVariable *fields = &exporter->variables[exporter->first_intent_field];
    int *firsts = ARENA_NEW(exporter->arena, int, count + 1);
    EMIT(exporter, "list SHARED_FIELDS: int = [");
    for (int number = 0; number < count; number++) {
        const Intent *intent = &model->intents[number];
        for (int index = 0; index < intent->field_names.count; index++) {
            EMIT(exporter, "%d, ", intent->shared_fields[index]);
        }
        firsts[number + 1] = firsts[number] + intent->field_names.count;
    }
    EMIT(exporter, "]\nconst INTENT_KEY = %s\n",
         script_text(exporter, model->intent_key ? model->intent_key : ""));
    EMIT_INT(exporter, "INTENTS", count);
    EMIT_INT(exporter, "INTENT_FIELDS", model->intent_field_names.count);
    EMIT_INTS(exporter, "FIRST_FIELDS", count + 1, exporter->first_intent_field + firsts[index]);
    EMIT_NUMBERS(exporter, "FIELD_DEFAULTS", firsts[count], input_default(fields[index].type));
    EMIT_NUMBERS(exporter, "ABSENT_FIELDS", model->intent_field_names.count,
                 input_absent_value(&model->intent_fields[index]));
}

/* ---- What every model shares with the library ---- */

static void write_vocabulary(Exporter *exporter) {
    static const char *const keys[LOG_COLUMN_COUNT] = {
        "TIME", "NPC", "ACTION", "TARGET", "STATUS", "EVENT", "REPLY", "PROFILE", "CLOCK", "STATE"};
    for (LogColumn column = LOG_TIME; column < LOG_COLUMN_COUNT; column++) {
        EMIT(exporter, "const %s_KEY = %s\n", keys[column],
             script_text(exporter, log_key(exporter->model, column, exporter->arena)));
    }
    EMIT(exporter, "// Two numbers less than this far apart are equal.\nconst TOLERANCE = %s\n",
         script_number(exporter, TOLERANCE));
    EMIT(exporter, "const MOST_SECONDS = %s\n", script_number(exporter, LIMIT_SECONDS));
    EMIT(exporter, "const LATEST_TIME = %s\n", script_number(exporter, LOG_LATEST_TIME));
    EMIT_INT(exporter, "MOST_TIMES", LIMIT_TIMES);
    EMIT_INT(exporter, "MOST_TARGETS", LIMIT_TARGETS);
    EMIT_INT(exporter, "LONGEST_ID", NPCWHY_TARGET_ID_LIMIT);
    EMIT_INT(exporter, "RESTING", LIMIT_RESTING);
    EMIT_INT(exporter, "RUNNING", NPCWHY_RUNNING);
    EMIT_INT(exporter, "FAILED", NPCWHY_FAILED);
    EMIT_INT(exporter, "CONTINUE", NPCWHY_CHANGE_CONTINUE);
    EMIT_TEXTS(exporter, "REASON_NAMES", NPCWHY_REASON_COUNT,
               npcwhy_reason_name((npcwhy_reason)index));
    EMIT_TEXTS(exporter, "CHANGE_NAMES", NPCWHY_CHANGE_COUNT,
               npcwhy_change_name((npcwhy_change)index));
}

static size_t longer(size_t length, const char *text) {
    return strlen(text) > length ? strlen(text) : length;
}

/* C decodes each string of a saved state or a reply into this much room. One that is cut off there
 * is longer than any name, with its groups, a colon and an id. */
static int room_for_text(const Exporter *exporter) {
    const Model *model = exporter->model;
    size_t longest = longer(LIMIT_PATH_BYTES, model->intent_key ? model->intent_key : "");
    for (int index = 0; index < model->bare_names.count; index++) {
        longest = longer(longest, model->bare_names.names[index]);
    }
    for (int index = 0; index < model->cell_names.count; index++) {
        longest = longer(longest, model->cells[index].name);
    }
    for (int index = exporter->intent; index < exporter->variable_count; index++) {
        const Input *type = exporter->variables[index].type;
        longest = longer(longest, exporter->variables[index].name);
        for (int word = 0; word < type->words.count; word++) {
            longest = longer(longest, type->words.names[word]);
        }
    }
    return (int)longest + 2 * NPCWHY_TARGET_ID_LIMIT;
}

void facts_write(Exporter *exporter) {
    EMIT_INT(exporter, "LONGEST_TEXT", room_for_text(exporter));
    EMIT_TRUTH(exporter, "INSPECTS", exporter->inspects);
    EMIT_TRUTH(exporter, "IS_TYPED", exporter->language->is_typed);
    EMIT_TRUTH(exporter, "HAS_LISTS", model_has_lists(exporter->model));
    EMIT_INT(exporter, "EVENTS", exporter->model->event_names.count);
    write_vocabulary(exporter);
    write_nodes(exporter);
    write_state(exporter);
    write_cells(exporter);
    write_variables(exporter);
    write_params(exporter);
    write_intents(exporter);
}
