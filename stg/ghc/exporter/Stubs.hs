-- | The C that GHC writes for a module's foreign declarations.
--
-- The C for @capi@ imports suits both ways. That for exports and wrappers calls GHC's runtime, so
-- only the host keeps it; the target has an STG @foreign export@ for each 'CEntry'.
module Stubs (CEntry (..), Callee (..), TargetStubs (..), StubTable, desugarForeigns) where

import Control.Monad (forM)
import Control.Monad.IO.Class (liftIO)
import Data.IORef (IORef, atomicModifyIORef')
import Data.List (isPrefixOf)
import qualified Data.Map.Strict as Map
import Data.Maybe (fromMaybe, isJust, isNothing, mapMaybe)

import GHC (DynFlags, ForeignDecl (..), GhcTc)
import GHC.Core.Coercion (coercionLKind, coercionRKind)
import GHC.Core.TyCo.Rep (scaledThing)
import GHC.Core.Type (dropForAlls)
import GHC.HsToCore.Foreign.Decl (dsForeigns)
import GHC.Tc.Utils.Monad (getTopEnv)
import GHC.Tc.Utils.TcType (tcSplitFunTys, tcSplitIOType_maybe)
import GHC.Types.SrcLoc (unLoc)
import GHC.Unit.Module (getModule, moduleStableString)
import GHC.Utils.Encoding (zEncodeString)
import GHC.Utils.Outputable (ppr, text, vcat)

import Api
import Version

-- | A C function that calls Haskell.
data CEntry = CEntry
  { entrySymbol :: String
  , entryCallee :: Callee
  , entryParameters :: [Type]
  , entryResult :: Type
  , entryIsAction :: Bool
  }

data Callee
  = Exported Id -- ^ Of a @foreign export@.
  | Wrapped     -- ^ Of a @"wrapper"@: a stable pointer comes before the other arguments.

data TargetStubs = TargetStubs {targetEntries :: [CEntry], targetStubs :: ForeignStubs}

type StubTable = IORef (Map.Map Module TargetStubs)

-- | Returns the host's stubs, and records the target's in the table.
desugarForeigns :: StubTable -> Desugarer
desugarForeigns table declarations = withoutDesugarer $ do
  this <- getModule
  flags <- hsc_dflags <$> getTopEnv
  let findEntry = makeEntry flags this . unLoc
      isRegistration = isPrefixOf "static struct ForeignExportsList"
  (headers, code, bindings) <- fmap mconcat $ forM declarations $ \declaration -> do
    (stubs, own) <- dsForeigns [declaration]
    let (header, source) = splitStubs stubs
        imported = takeWhile (not . isRegistration) (lines (showCode flags source))
    pure ([header], [text line | isNothing (findEntry declaration), line <- imported], own)
  let shared = makeStubs (vcat headers) (vcat code)
      target = TargetStubs (mapMaybe findEntry declarations) shared
  liftIO (atomicModifyIORef' table (\others -> (Map.insert this target others, ())))
  (entryStubs, _) <- dsForeigns (filter (isJust . findEntry) declarations)
  pure (appendStubCode shared entryStubs, bindings)

makeEntry :: DynFlags -> Module -> ForeignDecl GhcTc -> Maybe CEntry
makeEntry flags this declaration
  | Just (symbol, coercion) <- getExportSymbol declaration =
      Just (entryOfType (unpackFS symbol) (Exported var) (coercionRKind coercion))
  | Just coercion <- getWrapperCoercion declaration, ([wrapped], _) <- splitAll (coercionLKind coercion) =
      Just (entryOfType wrapperSymbol Wrapped wrapped)
  | otherwise = Nothing
  where
    var = unLoc (fd_name declaration)
    wrapperSymbol = zEncodeString (moduleStableString this ++ "$" ++ showCode flags (ppr (idName var)))
    splitAll ty = let (args, result) = tcSplitFunTys (dropForAlls ty) in (map scaledThing args, result)
    entryOfType symbol callee ty =
      let (parameters, result) = splitAll ty
          action = snd <$> tcSplitIOType_maybe result
      in CEntry symbol callee parameters (fromMaybe result action) (isJust action)
