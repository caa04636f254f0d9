/* Compares how two models parse a case or a reply, without deciding anything. */
#include "analyze/diff/diff.h"

/* Only the models' tables of former names grow, and their owner never sees them as constant. */
void diff_introduce(const npcwhy_model *old_model, const npcwhy_model *new_model) {
    npcwhy_model *const pair[] = {(npcwhy_model *)old_model, (npcwhy_model *)new_model};
    for (int side = OLD; side <= NEW; side++) {
        model_learn_names(&pair[side]->model, &pair[!side]->model, &pair[side]->arena);
    }
}

static void note_parsing(Diff *diff, const char *what, const char *name) {
    diff_note(diff, "%s %s has changed.", what, name);
    diff->obstacle =
        "The two can read the same case or reply differently, as noted: compare them with --on.";
}

static bool same_default(const Input *before, const Input *after) {
    if (before->type == TYPE_WORD && after->type == TYPE_WORD) {
        return name_is(before->words.names[(int)before->default_value],
                       after->words.names[(int)after->default_value]);
    }
    return before->default_value == after->default_value;
}

static bool reaches_beyond(const Input *wider, const Input *other) {
    return wider->minimum < other->minimum || wider->maximum > other->maximum;
}

static bool scales_percentages_apart(const Input *before, const Input *after) {
    const double old_scale = input_hundred_percent(before);
    const double new_scale = input_hundred_percent(after);
    return old_scale != 0 && new_scale != 0 && old_scale != new_scale;
}

/* Two names of one model may both be former names of one thing in the other. Only one of the two is
 * compared with it, yet a case may use either. */
static void note_merged(Diff *diff, const Names *old_names, const Names *new_names) {
    const Names *const sides[] = {old_names, new_names};
    for (int side = OLD; side <= NEW; side++) {
        for (int index = 0; index < sides[side]->count; index++) {
            const char *name = sides[side]->names[index];
            if (names_match(sides[side], index, sides[!side]) < 0 &&
                names_find(sides[!side], span_of(name)) >= 0) {
                note_parsing(diff, "The meaning of the name", name);
            }
        }
    }
}

static void compare_parsing(Diff *diff, const Input *inputs, const Names *names,
                            const Input *others, const Names *other_names) {
    note_merged(diff, names, other_names);
    for (int index = 0; index < names->count; index++) {
        const Input *before = &inputs[index];
        const int match = names_match(names, index, other_names);
        if (match < 0) {
            continue;
        }
        const Input *after = &others[match];
        if (!space_can_share(before, after)) {
            diff_note(diff,
                      "The two kinds of %s have no value in common, so they count as two inputs.",
                      before->name);
        }
        if (before->has_default && (!after->has_default || !same_default(before, after))) {
            note_parsing(diff, "The default of", before->name);
        }
        if (before->clamps && reaches_beyond(after, before)) {
            note_parsing(diff, "The clamping of", before->name);
        }
        if (scales_percentages_apart(before, after)) {
            note_parsing(diff, "The meaning of a percentage for", before->name);
        }
        compare_parsing(diff, before->fields, &before->field_names, after->fields,
                        &after->field_names);
    }
}

static bool same_field(const Input *before, const Input *after) {
    bool same = before->type == after->type && before->minimum == after->minimum &&
                before->maximum == after->maximum && before->whole == after->whole &&
                before->clamps == after->clamps && before->has_default == after->has_default &&
                input_hundred_percent(before) == input_hundred_percent(after) &&
                (!before->has_default || same_default(before, after));
    for (int word = 0; word < before->words.count; word++) {
        same &= names_find(&after->words, span_of(before->words.names[word])) >= 0;
    }
    return same;
}

static bool same_intent(const Intent *before, const Intent *after) {
    bool same = before->field_names.count == after->field_names.count;
    for (int field = 0; same && field < before->field_names.count; field++) {
        const int match = names_find(&after->field_names, span_of(before->fields[field].name));
        same = match >= 0 && same_field(&before->fields[field], &after->fields[match]);
    }
    return same;
}

void diff_note_parsing(Diff *diff) {
    const Model *before = diff->models[OLD];
    const Model *after = diff->models[NEW];
    compare_parsing(diff, before->inputs, &before->input_names, after->inputs, &after->input_names);
    for (int index = 0; index < before->param_names.count; index++) {
        const int match = names_match(&before->param_names, index, &after->param_names);
        const Input *types[] = {before->params[index].type,
                                match < 0 ? NULL : after->params[match].type};
        if (types[OLD] && types[NEW] && scales_percentages_apart(types[OLD], types[NEW])) {
            note_parsing(diff, "The meaning of a percentage for", types[OLD]->name);
        }
    }
    note_merged(diff, &before->profile_names, &after->profile_names);
    for (int index = 0; index < before->intent_names.count; index++) {
        const Intent *intent = &before->intents[index];
        const int match = names_find(&after->intent_names, span_of(intent->name));
        if (match >= 0 && !same_intent(intent, &after->intents[match])) {
            note_parsing(diff, "What is accepted as the intent", intent->name);
        }
    }
    if (before->intent_names.count > 0 && !name_is(before->intent_key, after->intent_key)) {
        note_parsing(diff, "The intentKey", before->intent_key);
    }
}
