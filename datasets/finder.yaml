# The card finder: ResNet-18 cut after layer3, a small top-down neck, and Ultralytics' rotated-box head.
nc: 2
backbone:
  - [-1, 1, TorchVision, [256, resnet18, null, True, 3, True]]
  - [0, 1, Index, [128, 6]] # stride 8
  - [0, 1, Index, [256, 7]] # stride 16
  - [-1, 1, Conv, [128, 1, 1]]
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, SPPF, [128, 3]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, C3k2, [128, False]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 1], 1, Concat, [1]]
  - [-1, 1, C3k2, [64, False]]
  - [[12, 8], 1, OBB, [nc, 1]]
