{-# LANGUAGE PatternSynonyms #-}

-- | A version-independent view of GHC's types and final STG, for the modules that write Reprise's
-- STG.
module Api
  ( Expr, Binding, Rhs, TopBinding, Alt (..), alternatives, pairsOf, occurrences, usedIds
  , sourceNote, notesCapture, captureMark, isCapture, realSpan, fileStart
  , intLiteral, isRootMain, isAbsent, isAbsentCall, modulePackage, moduleString, constructorFields
  , splitFunction, hasTyCon, primopName, callOf, Call (..), Target (..)
  , module Reexported
  ) where

import Data.List (isPrefixOf, stripPrefix)
import qualified Data.List as List
import Data.Maybe (fromMaybe)

import GHC.Builtin.Types as Reexported (boolTyCon, falseDataCon, unitDataCon, unitTyCon)
import GHC.Core as Reexported (AltCon (..))
import GHC.Core.DataCon as Reexported (DataCon, dataConTagZ, dataConTyCon, isNullaryRepDataCon)
import GHC.Core.TyCon as Reexported (PrimRep (..), TyCon, tyConDataCons)
import GHC.Core.Type as Reexported (Type, tyConAppTyCon_maybe)
import GHC.Data.FastString as Reexported (unpackFS)
import GHC.Stg.Syntax as Reexported
  (GenStgBinding (..), GenStgExpr (..), GenStgTopBinding (..), StgArg (..), StgOp, UpdateFlag (..), stgArgType)
import GHC.Types.Id as Reexported (Id, idName, idType, isDataConWorkId_maybe)
import GHC.Types.Literal as Reexported (Literal (..))
import GHC.Types.Name as Reexported (Name, getName, getOccString, isExternalName, nameModule, nameSrcSpan)
import GHC.Types.RepType as Reexported (typePrimRep, unwrapType)
import GHC.Types.SrcLoc as Reexported (RealSrcSpan, SrcSpan (..), srcSpanFile, srcSpanStartCol, srcSpanStartLine)
import GHC.Types.Var.Env as Reexported
  (VarEnv, emptyVarEnv, extendVarEnv, extendVarEnvList, lookupVarEnv, mkVarEnv)
import GHC.Types.Var.Set as Reexported (VarSet, elemVarSet, emptyVarSet)
import GHC.Unit.Types as Reexported (Module)
import Version as Reexported
  (pattern ConApp, isLiftedRep, isRepPolymorphic, isRubbish, isUnboxedTuple, isUnliftedRep, splitRhs)

import GHC.Builtin.Names (absentErrorIdKey, absentSumFieldErrorIdKey, rootMainKey)
import GHC.Builtin.PrimOps (PrimCall (..), primOpOcc)
import GHC.Core.DataCon (dataConRepArgTys, dataConRepStrictness, isMarkedStrict)
import GHC.Core.TyCo.Rep (scaledThing)
import GHC.Stg.Syntax (CgStgAlt, CgStgBinding, CgStgExpr, CgStgTopBinding, StgOp (..))
import GHC.Types.ForeignCall
import GHC.Types.Literal (LitNumType (..))
import GHC.Types.Name.Occurrence (occNameString)
import GHC.Types.SrcLoc (mkRealSrcLoc, realSrcLocSpan)
import GHC.Types.Unique (hasKey)
import GHC.Types.Var.Set (mkVarSet)
import GHC.Unit.Module (moduleName, moduleNameString, moduleUnit, unitString)

import Version (CgStgRhs, StgTick, getSourceNote, splitAlternative, splitFunctionType)

type Expr = CgStgExpr
type Binding = CgStgBinding
type Rhs = CgStgRhs
type TopBinding = CgStgTopBinding

data Alt = Alt AltCon [Id] Expr

-- | The alternatives, with the default last.
alternatives :: [CgStgAlt] -> [Alt]
alternatives alts = case [Alt con fields body | (con, fields, body) <- map splitAlternative alts] of
  fallback@(Alt DEFAULT _ _) : others -> others ++ [fallback]
  others -> others

pairsOf :: Binding -> [(Id, Rhs)]
pairsOf (StgNonRec var rhs) = [(var, rhs)]
pairsOf (StgRec pairs) = pairs

captureMark :: String
captureMark = "capture in "

sourceNote :: StgTick -> Maybe (RealSrcSpan, String)
sourceNote tick = fmap (\name -> fromMaybe name (stripPrefix captureMark name)) <$> getSourceNote tick

-- | Whether it is around a call of @shift@ or @control0@.
notesCapture :: StgTick -> Bool
notesCapture = any ((captureMark `isPrefixOf`) . snd) . getSourceNote

isCapture :: StgOp -> Bool
isCapture op = case callOf op of
  ForeignPrim symbol -> symbol `elem` ["reprise_shift", "reprise_typedShift", "reprise_control0"]
  Primop name -> name == "control0#"
  _ -> False

realSpan :: SrcSpan -> Maybe RealSrcSpan
realSpan (RealSrcSpan position _) = Just position
realSpan _ = Nothing

fileStart :: RealSrcSpan -> RealSrcSpan
fileStart position = realSrcLocSpan (mkRealSrcLoc (srcSpanFile position) 1 1)

-- | The variables that are used. GHC's own dead-binder annotations are stale at this stage.
occurrences :: Rhs -> VarSet
occurrences = mkVarSet . usedIds

usedIds :: Rhs -> [Id]
usedIds = inRhs []
  where
    inRhs used = either (inArgs used . snd) (\(_, _, body) -> inExpr used body) . splitRhs
    inArgs used args = [var | StgVarArg var <- args] ++ used
    inBinding used = List.foldl' inRhs used . map snd . pairsOf
    inExpr :: [Id] -> Expr -> [Id]
    inExpr used expr = case expr of
      StgApp function args -> inArgs (function : used) args
      ConApp _ args -> inArgs used args
      StgOpApp _ args _ -> inArgs used args
      StgCase scrutinee _ _ alts -> List.foldl' inExpr used (scrutinee : [e | (_, _, e) <- map splitAlternative alts])
      StgLet _ binding body -> inExpr (inBinding used binding) body
      StgLetNoEscape _ binding body -> inExpr (inBinding used binding) body
      StgTick _ body -> inExpr used body
      _ -> used

intLiteral :: Int -> Literal
intLiteral = LitNumber LitNumInt . toInteger

-- | The action that wraps a program's @main@ in the top-level exception handler.
isRootMain :: Name -> Bool
isRootMain = (`hasKey` rootMainKey)

-- | Whether it is the filler for the unused pointer slots of an unboxed sum.
isAbsent :: Id -> Bool
isAbsent = (`hasKey` absentSumFieldErrorIdKey)

-- | Whether it is the function that makes the placeholder for an absent argument.
isAbsentCall :: Id -> Bool
isAbsentCall = (`hasKey` absentErrorIdKey)

modulePackage, moduleString :: Module -> String
modulePackage = unitString . moduleUnit
moduleString = moduleNameString . moduleName

-- | The type of each field after unpacking, and whether it is strict.
constructorFields :: DataCon -> [(Type, Bool)]
constructorFields con =
  zip (map scaledThing (dataConRepArgTys con)) (map isMarkedStrict (dataConRepStrictness con))

-- | Looks through quantifiers and newtypes.
splitFunction :: Type -> Maybe (Type, Type)
splitFunction = splitFunctionType . unwrapType

-- | Whether the type's constructor has one of these names.
hasTyCon :: [String] -> Type -> Bool
hasTyCon names = any ((`elem` names) . getOccString) . tyConAppTyCon_maybe . unwrapType

data Call
  = Primop String
  | ForeignPrim String
  | ForeignC Target Bool Type -- ^ Whether it is safe, and the type of the import.

data Target = Symbol String | FirstArgument

primopName :: StgOp -> Maybe String
primopName op = case callOf op of
  Primop name -> Just name
  _ -> Nothing

callOf :: StgOp -> Call
callOf (StgPrimOp op) = Primop (occNameString (primOpOcc op))
callOf (StgPrimCallOp (PrimCall symbol _)) = ForeignPrim (unpackFS symbol)
callOf (StgFCallOp (CCall (CCallSpec target _ safety)) ty) = ForeignC callee (playSafe safety) ty
  where
    callee = case target of
      StaticTarget _ symbol _ _ -> Symbol (unpackFS symbol)
      DynamicTarget -> FirstArgument
