// What the keys do. They are known by their place, so W, A, S and D lie together in any layout.
#ifndef CLV_VIEWER_KEYS_H
#define CLV_VIEWER_KEYS_H

#include "viewer/app.h"
#include "viewer/camera_control.h"

void keys_handle(viewer *app, const SDL_KeyboardEvent *event);

move_input keys_input(const keyboard *keys);
void keys_forget_taps(keyboard *keys);

typedef struct key_help {
    char keys[64]; // As the user's layout names them.
    const char *effect;
} key_help;

// False past the last row.
bool keys_help(int row, key_help *help);

#endif
