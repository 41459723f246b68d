"""Do sparse latents detect known concepts?"""
