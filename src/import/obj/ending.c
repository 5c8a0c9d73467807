// Whether an OBJ file was cut short. The format has no count and no end mark, so this goes by what
// programs write.
#include "import/obj/obj.h"
#include "import/text.h"

#include <inttypes.h>

// Counts in the opening comments -----------------------------------------------------------------

enum { VERTICES, FACES, KINDS, UNSTATED = -1 };

static int kind_of(clv_word word)
{
    static const char *const nouns[KINDS][4] = {{"vertices", "vertex", "verts", "points"},
                                                {"faces", "face", "triangles", "polygons"}};
    word.length -= word.length && word.text[word.length - 1] == ':';
    for (int kind = 0; kind < KINDS; kind++)
        for (size_t i = 0; i < CLV_COUNT_OF(*nouns); i++)
            if (clv_word_is(word, nouns[kind][i]))
                return kind;
    return KINDS;
}

// "Faces: 12", "face count = 12", "Number of faces 12" or "12 faces", and no other word: prose may
// tell of another model, such as the one that this was made from.
static void read_count(clv_scanner line, int64_t counts[KINDS])
{
    static const char *const fillers[] = {"number", "of", "count", "count:", "=", ":"};
    int kind = KINDS;
    int64_t count = UNSTATED;
    for (clv_word word; (word = clv_scan_word(&line)).length;) {
        bool is_filler = false;
        for (size_t i = 0; i < CLV_COUNT_OF(fillers); i++)
            is_filler |= clv_word_is(word, fillers[i]);
        if (kind == KINDS && kind_of(word) != KINDS)
            kind = kind_of(word);
        else if (!is_filler &&
                 (count != UNSTATED || clv_parse_integer(word.text, &count) != line.at))
            return;
    }
    if (kind != KINDS)
        counts[kind] = count;
}

static void read_counts(clv_scanner text, int64_t counts[KINDS])
{
    counts[VERTICES] = counts[FACES] = UNSTATED;
    for (text.at = text.start; text.at < text.end && !clv_scan_more(&text);
         clv_scan_skip_line(&text)) {
        text.at += strspn(text.at, "#");
        read_count(text, counts);
    }
}

// The last line ----------------------------------------------------------------------------------

// How many digits follow the point in the word that ends at `*end`, or -1. Moves to the one before.
static ptrdiff_t decimals_before(const char *start, const char **end)
{
    const char *word = *end;
    while (word > start && !clv_ends_word(word[-1]))
        word--;
    const char *point = memchr(word, '.', (size_t)(*end - word));
    ptrdiff_t decimals = point ? *end - point - 1 : -1;
    for (*end = word; *end > start && clv_ends_word((*end)[-1]);)
        --*end;
    return decimals;
}

// Whether the file ends in a number that is shorter than the fixed length of those before it.
static bool ends_within_number(const clv_scanner *text)
{
    enum { WORDS_COMPARED = 12 };
    const char *at = text->end;
    if (clv_ends_word(at[-1]))
        return false;
    ptrdiff_t last = decimals_before(text->start, &at), usual = decimals_before(text->start, &at);
    for (int i = 0; i < WORDS_COMPARED; i++) {
        bool is_keyword = at > text->start && clv_lower_case(at[-1]) >= 'a';
        if (decimals_before(text->start, &at) != usual && !is_keyword)
            return false;
    }
    return last < usual;
}

// Whether the file ends in a vertex's line that has no line break.
static bool ends_in_vertex(clv_scanner text)
{
    for (text.at = text.end; text.at > text.start && text.at[-1] != '\n' && text.at[-1] != '\r';)
        text.at--;
    return clv_scan_accept(&text, "v") || clv_scan_accept(&text, "vt") ||
           clv_scan_accept(&text, "vn");
}

// Verdicts ---------------------------------------------------------------------------------------

static bool fail_cut(clv_load *load, const char *evidence)
{
    return clv_fail(load->error, CLV_ERROR_FORMAT, "the file is cut short: %s", evidence);
}

// Vertices alone are a point cloud, unless they are the start of a mesh. NULL if nothing says so.
static const char *sign_of_faces(const clv_obj *obj, const clv_obj_ending *ending)
{
    if (obj->uvs.count)
        return "it has texture coordinates, but no faces";
    if (obj->normals.count && obj->normals.count != obj->positions.count)
        return "it has normals for faces, but no faces";
    if (ending->names_material)
        return "it chooses a material, but has no faces";
    if (obj->libraries.count && ends_in_vertex(ending->text))
        return "it has a material library and an unfinished last line, but no faces";
    return NULL;
}

// Someone may have deleted a few faces and left the comment, so one more sign is needed.
static bool check_count(clv_load *load, int64_t stated, uint64_t found, const char *noun,
                        bool has_other_sign)
{
    if (stated < 0 || found >= (uint64_t)stated)
        return true;
    if (has_other_sign)
        return clv_fail(load->error, CLV_ERROR_FORMAT,
                        "the file is cut short: its opening comment counts %" PRId64
                        " %s, and it has %" PRIu64,
                        stated, noun, found);
    return clv_load_warn(load, CLV_WARN_MISSING_END,
                         "it may be cut short: it has fewer than the %" PRId64
                         " %s that its opening comment counts",
                         stated, noun);
}

bool clv_obj_check_ending(clv_load *load, const clv_obj *obj, const clv_obj_ending *ending)
{
    const size_t too_many_to_type = 100;
    const clv_scanner *text = &ending->text;
    int64_t stated[KINDS];
    read_counts(*text, stated);
    bool is_cloud = !obj->runs.count, is_open = text->end[-1] != '\n' && text->end[-1] != '\r';
    size_t count = obj->positions.count;
    if (!check_count(load, stated[VERTICES], count, "vertices", is_cloud || is_open) ||
        !check_count(load, stated[FACES], ending->primitive_count, "faces", is_cloud || is_open))
        return false;
    if (ends_in_vertex(*text)) {
        if (ends_within_number(text))
            return fail_cut(load, "it ends within a number");
        if (ending->loses_color)
            return fail_cut(load, "it ends before the colour of a vertex");
    }
    const char *sign = is_cloud && stated[FACES] != 0 ? sign_of_faces(obj, ending) : NULL;
    if (sign)
        return fail_cut(load, sign);
    // A cut within a last number may leave a valid file. But one that a program wrote would end
    // with a line break, and would use its last vertex.
    return !is_open || count < too_many_to_type || ending->uses_last_vertex ||
           (is_cloud && stated[VERTICES] > 0) ||
           clv_load_warn(load, CLV_WARN_MISSING_END,
                         "it may be cut short: its last line is unfinished, and no face uses its "
                         "last vertex");
}
