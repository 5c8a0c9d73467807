// The sections of tracks, clips and skins, and the part of a mesh's that lets it deform.
#ifndef CLV_COMPILED_FILE_READ_ANIMATION_H
#define CLV_COMPILED_FILE_READ_ANIMATION_H

#include "compiled/file/reader.h"

bool clv_add_stored_track(clv_file_reader *in, clv_stored_track *stored);
bool clv_add_stored_clip(clv_file_reader *in, clv_stored_clip *stored);
bool clv_add_stored_playing(clv_file_reader *in, clv_stored_playing *stored);
bool clv_add_stored_skin(clv_file_reader *in, clv_stored_skin *stored);

// For a mesh that has all else.
bool clv_read_stored_deformation(clv_file_reader *in, const clv_stored_deformation *stored,
                                 clv_mesh *mesh);

#endif
