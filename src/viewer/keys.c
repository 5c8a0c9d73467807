#include "viewer/keys.h"

#include "viewer/actions.h"

#define KEY(name) SDL_SCANCODE_##name

typedef struct binding {
    action action;
    const char *effect; // NULL adds the keys to the row of help above.
    SDL_Scancode keys[4];
    const char *name; // In place of the keys' names.
} binding;

// In the order of the help.
static const binding bindings[] = {
    {ACTION_NONE, "Move; faster with Shift", .keys = {KEY(W), KEY(A), KEY(S), KEY(D)}},
    {ACTION_NONE, "Up, or jump; down", .keys = {KEY(SPACE), KEY(Z)}},
    {ACTION_NONE, "Look around a map, or orbit a model", .name = "Mouse, arrows"},
    {ACTION_NONE, "Pan; zoom", .name = "Right drag, wheel"},
    {ACTION_NONE, "Name the object, material and node", .name = "Click"},
    {ACTION_WALK, "Walk or fly", .keys = {KEY(G)}},
    {ACTION_FRAME, "Frame the scene; back to the start", .keys = {KEY(F)}},
    {ACTION_RESET, .keys = {KEY(HOME)}},
    {ACTION_SORT, "Next sort (with Shift, these four go back)", .keys = {KEY(O)}},
    {ACTION_OPACITY, "Next x-ray opacity", .keys = {KEY(X)}},
    {ACTION_SHADE, "Next shading", .keys = {KEY(V)}},
    {ACTION_LAYER, "Next layer alone", .keys = {KEY(L)}},
    {ACTION_SECTION, "Next section; move its plane back or on", .keys = {KEY(I)}},
    {ACTION_SECTION_BACK, .keys = {KEY(LEFTBRACKET)}},
    {ACTION_SECTION_ON, .keys = {KEY(RIGHTBRACKET)}},
    {ACTION_EXPLODE, "Explode further; with Shift, less", .keys = {KEY(E)}},
    {ACTION_TINT, "Tint the pixels that this sort gets wrong", .keys = {KEY(T)}},
    {ACTION_REPLAY, "Replay the frame in draw order", .keys = {KEY(R)}},
    {ACTION_SCRUB_BACK, "One fragment back or on; 1% with Shift", .keys = {KEY(COMMA)}},
    {ACTION_SCRUB_ON, .keys = {KEY(PERIOD)}},
    {ACTION_FREEZE, "Freeze the culling camera", .keys = {KEY(K)}},
    {ACTION_PLAY, "Play or pause", .keys = {KEY(P)}},
    {ACTION_CLIP, "Next clip; with Shift, back", .keys = {KEY(N)}},
    {ACTION_COMMAND, "Print and copy the 'cleave render' command", .keys = {KEY(C)}},
    {ACTION_SCREENSHOT, "Save a screenshot", .keys = {KEY(F12)}},
    {ACTION_RELOAD, "Reload", .keys = {KEY(F5)}},
    {ACTION_FULL_SCREEN, "Full screen", .keys = {KEY(F11)}},
    {ACTION_HELP, "This help; the overlay", .keys = {KEY(H), KEY(F1)}},
    {ACTION_HUD, .keys = {KEY(F2)}},
    {ACTION_RELEASE, "Release the mouse; quit", .keys = {KEY(ESCAPE)}},
    {ACTION_QUIT, .keys = {KEY(Q)}},
};

static const binding *const bindings_end = bindings + CLI_COUNT_OF(bindings);

static action action_of(SDL_Scancode key)
{
    for (const binding *row = bindings; row < bindings_end; row++)
        for (size_t i = 0; i < CLI_COUNT_OF(row->keys); i++)
            if (row->keys[i] == key)
                return row->action;
    return ACTION_NONE;
}

void keys_handle(viewer *app, const SDL_KeyboardEvent *event)
{
    SDL_Scancode key = event->keysym.scancode;
    // With these held, a key is meant for the desktop.
    bool pressed = event->type == SDL_KEYDOWN && !(event->keysym.mod & (KMOD_ALT | KMOD_GUI));
    app->keyboard.tapped[key] |= pressed || app->keyboard.held[key];
    app->keyboard.held[key] = pressed;
    action asked = action_of(key);
    bool repeats = asked == ACTION_SCRUB_BACK || asked == ACTION_SCRUB_ON ||
                   asked == ACTION_SECTION_BACK || asked == ACTION_SECTION_ON ||
                   asked == ACTION_EXPLODE;
    if (pressed && (!event->repeat || repeats))
        action_do(app, asked, event->keysym.mod & KMOD_SHIFT);
}

static int is_down(const keyboard *keys, SDL_Scancode key)
{
    return keys->held[key] || keys->tapped[key];
}

move_input keys_input(const keyboard *keys)
{
    return (move_input){.forward = is_down(keys, KEY(W)) - is_down(keys, KEY(S)),
                        .right = is_down(keys, KEY(D)) - is_down(keys, KEY(A)),
                        .up = is_down(keys, KEY(SPACE)) - is_down(keys, KEY(Z)),
                        .turn_right = is_down(keys, KEY(RIGHT)) - is_down(keys, KEY(LEFT)),
                        .turn_up = is_down(keys, KEY(UP)) - is_down(keys, KEY(DOWN)),
                        .hurry = is_down(keys, KEY(LSHIFT)) || is_down(keys, KEY(RSHIFT))};
}

void keys_forget_taps(keyboard *keys)
{
    memset(keys->tapped, 0, sizeof keys->tapped);
}

static void append_names(key_help *help, const binding *row)
{
    for (size_t i = 0; i < CLI_COUNT_OF(row->keys) && row->keys[i]; i++) {
        const char *name = SDL_GetKeyName(SDL_GetKeyFromScancode(row->keys[i]));
        // The font has only ASCII, and keyboards with other letters bear the American ones too.
        if (!*name || (unsigned char)*name > '~')
            name = SDL_GetScancodeName(row->keys[i]);
        cli_append(help->keys, sizeof help->keys, "%s%s", help->keys[0] ? "  " : "", name);
    }
}

bool keys_help(int row, key_help *help)
{
    const binding *first = bindings;
    while (first < bindings_end && (!first->effect || row-- > 0))
        first++;
    if (first == bindings_end)
        return false;
    help->effect = first->effect;
    snprintf(help->keys, sizeof help->keys, "%s", first->name ? first->name : "");
    for (const binding *next = first; next < bindings_end && (next == first || !next->effect);
         next++)
        append_names(help, next);
    return true;
}
