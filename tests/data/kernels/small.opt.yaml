--- !Analysis
Pass:            kernel-resource-usage
Name:            FunctionName
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          'Function Name: '
  - FunctionName:    wide
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            NumSGPR
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    TotalSGPRs: '
  - NumSGPR:         '46'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            NumVGPR
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    VGPRs: '
  - NumVGPR:         '5'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            NumAGPR
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    AGPRs: '
  - NumAGPR:         '128'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            ScratchSize
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    ScratchSize [bytes/lane]: '
  - ScratchSize:     '0'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            DynamicStack
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    Dynamic Stack: '
  - DynamicStack:    'False'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            Occupancy
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    Occupancy [waves/SIMD]: '
  - Occupancy:       '3'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            SGPRSpill
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    SGPRs Spill: '
  - SGPRSpill:       '0'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            VGPRSpill
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    VGPRs Spill: '
  - VGPRSpill:       '0'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            BytesLDS
DebugLoc:        { File: '../../kernels/small.hip', Line: 4, Column: 0 }
Function:        wide
Args:
  - String:          '    LDS Size [bytes/block]: '
  - BytesLDS:        '4096'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            FunctionName
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          'Function Name: '
  - FunctionName:    capped
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            NumSGPR
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    TotalSGPRs: '
  - NumSGPR:         '6'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            NumVGPR
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    VGPRs: '
  - NumVGPR:         '10'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            NumAGPR
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    AGPRs: '
  - NumAGPR:         '0'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            ScratchSize
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    ScratchSize [bytes/lane]: '
  - ScratchSize:     '0'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            DynamicStack
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    Dynamic Stack: '
  - DynamicStack:    'False'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            Occupancy
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    Occupancy [waves/SIMD]: '
  - Occupancy:       '2'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            SGPRSpill
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    SGPRs Spill: '
  - SGPRSpill:       '0'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            VGPRSpill
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    VGPRs Spill: '
  - VGPRSpill:       '0'
...
--- !Analysis
Pass:            kernel-resource-usage
Name:            BytesLDS
DebugLoc:        { File: '../../kernels/small.hip', Line: 10, Column: 0 }
Function:        capped
Args:
  - String:          '    LDS Size [bytes/block]: '
  - BytesLDS:        '0'
...
