// One of each thing that is read.
textures/wall
{
	qer_editorImage textures/tile.tga
	q3map_surfaceLight 100
	cull none
	{
		animMap 4 textures/tile textures/tile.png
		tcMod scale 2 2
		tcMod scroll 1 0.5
		tcMod turb 0 0.1 0 1
		rgbGen const ( 1 0.5 0.5 )
		alphaFunc GE128
		depthWrite
	}
	{ map $lightmap
		blendFunc GL_DST_COLOR GL_ZERO }
	{ clampMap "textures/tile"
		blendFunc add /* A glow. */
		alphaGen const 0.5 }
}

textures/day
{
	surfaceparm sky
	skyParms textures/box 512 -
	q3map_sun 1 1 1 100 30 60
	q3map_skyLight 50 4
	{ map textures/tile
		tcGen environment
		blendFunc blend }
}

textures/haze { surfaceparm fog
	fogParms ( 1 0 0 ) 256 }
