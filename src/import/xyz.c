// Point clouds as columns of text. There is no standard, so the columns go by a line of names if
// there is one, and otherwise by the numbers that they hold.
#include "import/formats.h"
#include "import/point_cloud.h"
#include "import/scanner.h"
#include "import/text.h"

#include <inttypes.h>

enum { X, Y, Z, RED, GREEN, BLUE, ALPHA, ROLES };
enum { MOST_COLUMNS = 32, SAMPLED_ROWS = 4096, ABSENT = MOST_COLUMNS };

typedef struct xyz_reader {
    clv_load *load;
    clv_scanner body; // At the first row.
    char separator;   // A space stands for any run of spaces and tabs.
    int columns[ROLES];
    bool has_names, has_counts;
    int name_count; // Of a line of names with commas between them.
    double color_unit;
    uint64_t row_count;
} xyz_reader;

// Rows -------------------------------------------------------------------------------------------

static bool ends_row(char c)
{
    return c == '\n' || c == '\r' || c == '#' || !c;
}

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static char separator_of(const char *line)
{
    size_t length = strcspn(line, "\r\n#");
    if (memchr(line, ';', length))
        return ';';
    return memchr(line, ',', length) ? ',' : ' ';
}

// Splits a line into fields, without their quotation marks and the spaces around them.
static int split(const char *at, char separator, clv_word fields[MOST_COLUMNS])
{
    int count = 0;
    for (at = skip_blanks(at); !ends_row(*at) && count < MOST_COLUMNS; at = skip_blanks(at)) {
        const char *start = at;
        size_t quoted = *at == '"' ? 1 + strcspn(at + 1, "\"\r\n") : 0;
        at += at[quoted] == '"' ? quoted : 0; // A separator within quotation marks is none.
        while (!ends_row(*at) && *at != separator && (separator != ' ' || *at != '\t'))
            at++;
        const char *end = at;
        start += *start == '"' && start < end;
        while (end > start && (clv_ends_word(end[-1]) || end[-1] == '"'))
            end--;
        fields[count++] = (clv_word){start, (size_t)(end - start)};
        at += *at == separator;
    }
    return count;
}

static bool parse_field(clv_word field, double *value)
{
    return field.length && clv_parse_number(field.text, value) == field.text + field.length;
}

static bool is_comment(const char *line)
{
    return *line == '#' || *line == '%' || (line[0] == '/' && line[1] == '/');
}

// As a spreadsheet saves an empty row.
static bool has_only_separators(const char *line)
{
    return ends_row(line[strspn(line, ",; \t")]);
}

// Moves to the next line that is neither blank nor a comment.
static bool find_row(clv_scanner *text)
{
    while (clv_scan_onward(text)) {
        if (!is_comment(text->at) && !has_only_separators(text->at))
            return true;
        clv_scan_skip_line(text);
    }
    return false;
}

// A PTS file has the count of its points before each scan.
static bool is_count(const char *line, int64_t *count)
{
    const char *end = clv_parse_integer(line, count);
    return end && ends_row(*skip_blanks(end)) && *count >= 0;
}

// The header -------------------------------------------------------------------------------------

static bool take_names(xyz_reader *r, const char *line)
{
    static const char *const names[ROLES][4] = {
        {"x", "easting", "east", "points:0"},     {"y", "northing", "north", "points:1"},
        {"z", "elevation", "height", "points:2"}, {"r", "red", "rf", "diffuse_red"},
        {"g", "green", "gf", "diffuse_green"},    {"b", "blue", "bf", "diffuse_blue"},
        {"a", "alpha", "af", "opacity"}};
    clv_word fields[MOST_COLUMNS];
    line += strspn(line, "#%/ \t");
    int count = split(line, separator_of(line), fields), columns[ROLES];
    for (int role = 0; role < ROLES; role++) {
        columns[role] = ABSENT;
        for (int i = 0; i < 4 * count && columns[role] == ABSENT; i++)
            if (clv_word_is(fields[i / 4], names[role][i % 4]))
                columns[role] = i / 4;
    }
    // A comment such as "# Columns are x y z" counts its words wrongly.
    int first = CLV_MIN(columns[X], CLV_MIN(columns[Y], columns[Z]));
    if (columns[X] == ABSENT || columns[Y] == ABSENT || columns[Z] == ABSENT)
        return false;
    clv_scanner row = r->body;
    clv_scan_skip_line(&row);
    if (first && (!find_row(&row) || split(row.at, separator_of(row.at), fields) != count))
        return false;
    if (columns[RED] == ABSENT || columns[GREEN] == ABSENT || columns[BLUE] == ABSENT)
        columns[RED] = columns[GREEN] = columns[BLUE] = columns[ALPHA] = ABSENT;
    memcpy(r->columns, columns, sizeof columns);
    r->has_names = true;
    r->name_count = separator_of(line) == ',' ? count : MOST_COLUMNS;
    return true;
}

// An element's symbol and three numbers, as chemists' files of this extension have.
static bool is_atom(const char *line)
{
    clv_word fields[MOST_COLUMNS];
    double value;
    return split(line, ' ', fields) >= 4 && fields[0].length <= 2 && *line >= 'A' && *line <= 'Z' &&
           parse_field(fields[1], &value) && parse_field(fields[2], &value) &&
           parse_field(fields[3], &value);
}

static bool is_row(const xyz_reader *r, const char *line)
{
    clv_word fields[MOST_COLUMNS];
    int count = split(line, separator_of(line), fields), column = r->columns[X];
    double value;
    return !is_comment(line) && column < count && clv_parse_number(fields[column].text, &value) &&
           (isfinite(value) || parse_field(fields[column], &value));
}

// A first row whose x is no number must not pass for a title.
static bool is_faulty_row(const xyz_reader *r, const char *line)
{
    clv_word fields[MOST_COLUMNS];
    int count = split(line, separator_of(line), fields);
    double value;
    for (int role = Y; role <= Z; role++)
        if (r->columns[role] >= count || !parse_field(fields[r->columns[role]], &value))
            return false;
    clv_scanner next = r->body;
    clv_scan_skip_line(&next);
    return !is_comment(line) && find_row(&next) &&
           split(next.at, separator_of(next.at), fields) == count;
}

static bool read_header(xyz_reader *r, int64_t *stated_count)
{
    enum { MOST_TITLES = 8 };
    clv_scanner *text = &r->body;
    for (int titles = 0; text->at < text->end; clv_scan_skip_line(text)) {
        const char *line = text->at = skip_blanks(text->at);
        int64_t count;
        if (is_count(line, &count)) {
            r->has_counts = true;
            *stated_count = count;
        } else if (r->has_counts && is_atom(line)) {
            return clv_fail(text->error, CLV_ERROR_UNSUPPORTED,
                            "is a molecule, not a point cloud: export it as glTF or OBJ from "
                            "ChimeraX, PyMOL or VMD");
        } else if (is_row(r, line) || is_faulty_row(r, line)) {
            r->separator = separator_of(line);
            return true;
        } else if ((r->has_names || !take_names(r, line)) && !is_comment(line) &&
                   !has_only_separators(line) && ++titles > MOST_TITLES) {
            return clv_scan_unexpected(text, "a number");
        }
    }
    return clv_fail(text->error, CLV_ERROR_FORMAT, "there is nothing to draw: it has no points");
}

// Guessing the colours ---------------------------------------------------------------------------

typedef struct column_survey {
    double least, most;
    bool has_fractions;
    bool is_no_normal; // With the next two.
} column_survey;

// Returns the number of columns that all the sampled rows have.
static int survey_columns(const xyz_reader *r, column_survey columns[MOST_COLUMNS])
{
    clv_scanner text = r->body;
    int common = MOST_COLUMNS;
    for (int i = 0; i < MOST_COLUMNS; i++)
        columns[i] = (column_survey){INFINITY, -INFINITY, false, false};
    for (int row = 0; row < SAMPLED_ROWS && find_row(&text); row++, clv_scan_skip_line(&text)) {
        clv_word fields[MOST_COLUMNS];
        double values[MOST_COLUMNS + 2] = {0};
        int count = split(text.at, r->separator, fields);
        common = count > 1 ? CLV_MIN(common, count) : common;
        for (int i = count - 1; count > 1 && i >= 0; i--) {
            if (!parse_field(fields[i], &values[i]))
                values[i] = -INFINITY;
            double length = clv_length((clv_vec3){values[i], values[i + 1], values[i + 2]});
            columns[i].least = fmin(columns[i].least, values[i]);
            columns[i].most = fmax(columns[i].most, values[i]);
            columns[i].has_fractions |= values[i] != floor(values[i]);
            columns[i].is_no_normal |= length > 0 && fabs(length - 1) > 0.02;
        }
    }
    return common;
}

static column_survey merge_three(const column_survey *columns)
{
    column_survey all = columns[0];
    for (int i = 1; i < 3; i++) {
        all.least = fmin(all.least, columns[i].least);
        all.most = fmax(all.most, columns[i].most);
        all.has_fractions |= columns[i].has_fractions;
    }
    return all;
}

static bool look_like_colors(const column_survey *columns, double most)
{
    column_survey all = merge_three(columns);
    return all.least >= 0 && all.is_no_normal && all.most <= (all.has_fractions ? 1 : most);
}

static bool look_like_normals(const column_survey *columns)
{
    return !columns->is_no_normal && merge_three(columns).most <= 1.02;
}

// The usual layouts are x y z with r g b, with an intensity before or after those, and with a
// normal before or after those.
static bool guess_colors(xyz_reader *r, const column_survey *columns, int count)
{
    const char *extension = clv_path_extension(r->load->path);
    int first = count >= 9 && look_like_normals(columns + 3) ? 6 : 3;
    if (count < 6 || clv_same_word(extension, "xyzn"))
        return true;
    bool here = clv_same_word(extension, "xyzrgb") ||
                look_like_colors(columns + first, count == 6 ? UINT16_MAX : UINT8_MAX);
    const column_survey *fourth = &columns[first + 3];
    bool next = first + 3 < count && look_like_colors(columns + first + 1, UINT8_MAX) &&
                !(first + 5 < count && look_like_normals(fourth));
    bool ends_in_alpha = next && fourth->least == fourth->most &&
                         fourth->most == clv_color_unit((float)merge_three(columns + first).most);
    bool is_pts = clv_same_word(extension, "pts");
    if (next && (!here || is_pts || !ends_in_alpha))
        first++;
    for (int i = 0; (here || next) && i < 3; i++)
        r->columns[RED + i] = first + i;
    return !here || !next || is_pts || ends_in_alpha ||
           clv_load_warn(
               r->load, CLV_WARN_BAD_VALUE,
               "took columns %d to %d as the colour: name the columns in a first line, such "
               "as \"x y z r g b\", if they are others",
               first + 1, first + 3);
}

static bool choose_columns(xyz_reader *r)
{
    column_survey columns[MOST_COLUMNS];
    int count = survey_columns(r, columns);
    if (!r->has_names && !guess_colors(r, columns, count))
        return false;
    double most = 0;
    for (int role = RED; role <= BLUE && r->columns[role] != ABSENT; role++)
        most = fmax(most, columns[r->columns[role]].most);
    r->color_unit = most > UINT8_MAX ? UINT16_MAX : clv_color_unit((float)most);
    return true;
}

// Points -----------------------------------------------------------------------------------------

// Where commas part the columns, a decimal comma leaves two half numbers in one field.
static bool hints_at_decimal_comma(clv_word field, char separator)
{
    return memchr(field.text, ',', field.length) ||
           (separator == ',' && strcspn(field.text, " \t") < field.length);
}

static bool read_point(const xyz_reader *r, clv_scanner *text, clv_point_cloud *cloud)
{
    clv_word fields[MOST_COLUMNS];
    int count = split(text->at, r->separator, fields);
    double values[ROLES] = {[ALPHA] = r->color_unit};
    for (int role = 0; role < ROLES; role++) {
        int column = r->columns[role];
        if (column == ABSENT)
            continue;
        if (column >= count)
            return clv_scan_fail(text, "expected %d columns, not %d", column + 1, count);
        if (!parse_field(fields[column], &values[role]))
            return clv_scan_fail(text, "expected a number, not \"%.*s\"%s",
                                 CLV_QUOTE(fields[column]),
                                 hints_at_decimal_comma(fields[column], r->separator)
                                     ? ": decimal commas are not read"
                                     : "");
    }
    // Such commas split a number in two, and so move the columns after it.
    if (r->has_names && r->separator == ',' && count > r->name_count &&
        fields[r->name_count].length)
        return clv_scan_fail(text, "it has %d columns for %d names: decimal commas are not read",
                             count, r->name_count);
    float channels[4];
    for (int i = 0; i < 4; i++)
        channels[i] = (float)clv_clamp(values[RED + i] / r->color_unit, 0, UINT8_MAX);
    clv_point_cloud_put(cloud, (clv_vec3){values[X], values[Y], values[Z]}, (clv_uv){0},
                        (clv_color){channels[0], channels[1], channels[2], channels[3]});
    return true;
}

// With no `cloud`, it only counts them.
static bool read_points(xyz_reader *r, clv_point_cloud *cloud)
{
    r->row_count = 0;
    for (clv_scanner text = r->body; find_row(&text); clv_scan_skip_line(&text)) {
        if (r->has_counts && is_count(text.at, &(int64_t){0}))
            continue;
        r->row_count++;
        if (cloud && !read_point(r, &text, cloud))
            return false;
    }
    return true;
}

bool clv_read_xyz(clv_load *load, clv_bytes file)
{
    xyz_reader r = {.load = load, .columns = {0, 1, 2, ABSENT, ABSENT, ABSENT, ABSENT}};
    clv_point_cloud cloud = {0};
    int64_t stated_count = 0;
    bool ok = clv_scan_text(file, &r.body, load->error) && read_header(&r, &stated_count) &&
              choose_columns(&r) && read_points(&r, NULL) &&
              (r.row_count >= (uint64_t)stated_count ||
               clv_fail(load->error, CLV_ERROR_FORMAT,
                        "the file is cut short: it has %" PRIu64 " of %" PRId64 " points",
                        r.row_count, stated_count)) &&
              clv_point_cloud_begin(load, &cloud, r.row_count, false, r.columns[RED] != ABSENT) &&
              read_points(&r, &cloud) &&
              (!clv_point_cloud_restart(&cloud) || read_points(&r, &cloud)) &&
              clv_point_cloud_add(load, &cloud, CLV_NONE);
    clv_release(cloud.mesh);
    return ok;
}
