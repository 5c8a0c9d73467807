#include "import/conversions.h"

#include "import/scanner.h"

typedef struct conversion {
    const char *extensions, *format, *advice;
} conversion;

#define WITH_FREECAD "open it in FreeCAD and export it as glTF, 3MF or STL"
#define WITH_BLENDER "import it into Blender and export it as glTF"

static const conversion unread[] = {
    {"step stp stpz p21", "a STEP file", WITH_FREECAD},
    {"iges igs", "an IGES file", WITH_FREECAD},
    {"brep brp", "an Open CASCADE BREP file", WITH_FREECAD},
    {"fcstd", "a FreeCAD document", WITH_FREECAD},
    {"scad", "an OpenSCAD program", "convert it with \"openscad -o model.stl FILE\""},
    {"sldprt sldasm", "a SolidWorks document", "export it from SolidWorks as 3MF or STL"},
    {"ipt iam", "an Inventor document", "export it from Inventor as OBJ or STL"},
    {"f3d f3z", "a Fusion archive", "export it from Fusion as 3MF, OBJ or STL"},
    {"catpart catproduct 3dxml", "a CATIA document", "export it from CATIA as STL"},
    {"prt", "an NX or Creo part", "export it from that program as STL"},
    {"x_t x_b", "a Parasolid file", "export it from a CAD program as STL"},
    {"sat sab", "an ACIS file", "export it from a CAD program as STL"},
    {"jt", "a JT file", "export it from a CAD program as STL"},
    {"dwg", "an AutoCAD DWG drawing", "convert it to DXF with LibreDWG's dwg2dxf"},
    {"rvt rfa", "a Revit document", "export it from Revit as FBX"},
    {"3dm", "a Rhino model", "export it from Rhino as glTF or OBJ"},
    {"skp", "a SketchUp model", "export it from SketchUp as Collada"},
    {"max", "a 3ds Max scene", "export it from 3ds Max as FBX"},
    {"ma mb", "a Maya scene", "export it from Maya as FBX"},
    {"c4d", "a Cinema 4D scene", "export it from Cinema 4D as glTF or FBX"},
    {"ztl zpr", "a ZBrush document", "export it from ZBrush as OBJ"},
    {"usd usda usdc usdz", "a USD scene", WITH_BLENDER},
    {"abc", "an Alembic cache", WITH_BLENDER},
    {"vox", "a MagicaVoxel model", "export it from MagicaVoxel as OBJ or PLY"},
    {"drc", "a bare Draco mesh", "convert it with \"draco_decoder -i FILE -o model.ply\""},
    {"las laz", "a LAS point cloud", "open it in CloudCompare and save it as PLY"},
    {"e57", "an E57 point cloud", "open it in CloudCompare and save it as PLY"},
    {"pcd", "a PCL point cloud", "convert it with \"pcl_pcd2ply FILE cloud.ply\""},
    {"splat ksplat spz", "a file of packed Gaussian splats", "convert it to PLY with SuperSplat"},
    {"vti vtr vts vtm pvd pvtp pvtu vtkhdf", "a VTK volume or collection",
     "use ParaView's Extract Surface, and save it as .vtp"},
    {"msh", "a Gmsh or Fluent mesh", "convert it with \"meshio convert FILE mesh.vtk\""},
    {"gcode bgcode", "G-code for a printer", "use the 3MF or STL file that was sliced"},
    {"zip 7z rar gz", "an archive", "unpack it, and name the model that it holds"},
};

static const conversion partly_read[] = {
    {"blend", "a Blender file", "open it in Blender and export it as glTF"},
    {"lwo", "a LightWave object", "save it again from LightWave 6 or later, or export it as OBJ"},
    {"glb gltf", "a glTF 1 file", "convert it with \"gltf-pipeline -i FILE -o new.glb\""},
    {"wrl vrml", "a VRML world", "open it in MeshLab and export it as OBJ or PLY"},
    {"ifc ifczip", "an IFC model", "convert it with IfcOpenShell's \"IfcConvert FILE model.glb\""},
};

static const conversion *find(const conversion *table, size_t count, const char *extension)
{
    for (size_t i = 0; i < count; i++)
        for (const char *at = table[i].extensions; *at; at += *at == ' ') {
            clv_word word = {at, strcspn(at, " ")};
            if (clv_word_is(word, extension))
                return &table[i];
            at += word.length;
        }
    return NULL;
}

static bool header_holds(clv_bytes file, const char *text)
{
    return memmem(file.bytes, CLV_MIN(file.size, 4096), text, strlen(text)) != NULL;
}

bool clv_check_needs_no_conversion(const char *extension, clv_bytes file, clv_error *error)
{
    const conversion *found = find(unread, CLV_COUNT_OF(unread), extension);
    bool is_ifc = found == unread && header_holds(file, "'IFC"); // IFC is written as STEP is.
    return !found || is_ifc ||
           clv_fail(error, CLV_ERROR_UNSUPPORTED, "is %s, which is not read: %s", found->format,
                    found->advice);
}

void clv_suggest_conversion(const char *extension, clv_bytes file, clv_error *error)
{
    const conversion *found = find(partly_read, CLV_COUNT_OF(partly_read), extension);
    if (!found || (error->code != CLV_ERROR_FORMAT && error->code != CLV_ERROR_UNSUPPORTED))
        return;
    // Assimp takes any IFC file for IFC2x3, and fails on later ones in ways that do not say so.
    clv_error_prefix(error, "is %s that cannot be read%s: %s. The cause", found->format,
                     header_holds(file, "'IFC4") ? ", since it is IFC4 and Assimp knows only IFC2x3"
                                                 : "",
                     found->advice);
}
